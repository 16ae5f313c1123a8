import type { Resumable } from "../../model/resumable.ts";

const SLICE_MS = 1.5;

export type ScheduledJob = Readonly<{ steps: Resumable<void>; onError(error: unknown): void }>;

/** Runs one job of each name, the earliest name first, in slices so short that a new request never waits. */
export class Scheduler<Name extends string> {
  readonly #names: readonly Name[];
  readonly #jobs = new Map<Name, ScheduledJob>();
  #awake = false;

  constructor(names: readonly Name[]) {
    this.#names = names;
  }

  has(name: Name): boolean {
    return this.#jobs.has(name);
  }

  /** Replaces any job with that name. */
  start(name: Name, job: ScheduledJob): void {
    this.#jobs.set(name, job);
    this.#wake();
  }

  drop(...names: readonly Name[]): void {
    for (const name of names) this.#jobs.delete(name);
  }

  #wake(): void {
    if (this.#awake || this.#jobs.size === 0) return;
    this.#awake = true;
    setImmediate(() => {
      this.#awake = false;
      this.#runSlice();
      this.#wake();
    });
  }

  #runSlice(): void {
    const name = this.#names.find((each) => this.#jobs.has(each));
    const job = name && this.#jobs.get(name);
    if (!name || !job) return;
    const end = () => this.#jobs.get(name) === job && this.#jobs.delete(name);
    try {
      for (const deadline = performance.now() + SLICE_MS; performance.now() < deadline; ) {
        if (job.steps.next().done) return void end();
      }
    } catch (error) {
      end();
      job.onError(error);
    }
  }
}
