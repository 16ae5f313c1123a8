import type { Time } from "../../model/event.ts";
import type { Recorder } from "../agent.ts";

/** Finds where inherited records end in a fork that keeps their timestamps: those older than the fork are inherited. */
export class ForkBoundary {
  readonly #out: Recorder;
  #forkedAt: Time;

  /** `forkedAt` is null for a session that is not a fork. */
  constructor(out: Recorder, forkedAt: Time) {
    this.#out = out;
    this.#forkedAt = forkedAt;
  }

  /** Whether a record with this time is the first that the fork did not inherit. */
  isCrossedAt(at: Time): boolean {
    return this.#forkedAt !== null && at !== null && at >= this.#forkedAt;
  }

  /** Call before each record's events. */
  advanceTo(at: Time): void {
    if (this.isCrossedAt(at)) this.end();
  }

  /** Call after the last record too, since a fork may have none of its own. */
  end(): void {
    if (this.#forkedAt !== null) this.#out.inherit();
    this.#forkedAt = null;
  }
}
