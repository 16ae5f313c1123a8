import { asList, asNumber, asText, type Json } from "../../model/json.ts";
import { FullReadRequired } from "../agent.ts";
import { SeenIds } from "./seen-ids.ts";

const SAVED_ROWS = 32;

/**
 * Detects rows that were written again with the same id and time. A bookmark stores only the latest rows and the time
 * of the newest row that it dropped, since any newer row cannot repeat a dropped one.
 */
export class RepeatedRows {
  readonly #seen = new SeenIds();
  readonly #latest: [id: string, at: number][] = [];
  readonly #unknownUntil: number | undefined;
  #droppedUntil: number | undefined;

  constructor(saved: Json) {
    this.#unknownUntil = asNumber(saved.droppedUntil);
    this.#droppedUntil = this.#unknownUntil;
    for (const [id, at] of asList(saved.latest).map(asList)) this.#add(asText(id) ?? "", asNumber(at) ?? 0);
  }

  save(): Json {
    return { latest: [...this.#latest], droppedUntil: this.#droppedUntil };
  }

  /** Must be called for each row, in order. */
  isRepeat(id: unknown, at: number | null): boolean {
    if (typeof id !== "string" || at === null) return false;
    if (!this.#add(id, at)) return true;
    if (this.#unknownUntil !== undefined && at <= this.#unknownUntil) throw new FullReadRequired();
    return false;
  }

  #add(id: string, at: number): boolean {
    if (!this.#seen.add(`${at} ${id}`)) return false;
    const dropped = this.#latest.push([id, at]) > SAVED_ROWS ? this.#latest.shift()?.[1] : undefined;
    if (dropped !== undefined) this.#droppedUntil = Math.max(dropped, this.#droppedUntil ?? dropped);
    return true;
  }
}
