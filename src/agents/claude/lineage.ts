import { asNumber, asText, asTexts, type Json } from "../../model/json.ts";
import { FullReadRequired } from "../agent.ts";
import { SeenIds } from "../shared/seen-ids.ts";
import { restoreMap } from "./bookmark-maps.ts";

/** Each row adds at most one turn, so the turn that follows any saved row is also saved. */
const SAVED_ROWS = 16;
const SAVED_TURNS = 32;
const NO_PARENT = "";

/**
 * Follows `parentUuid` to find rewinds. Rows branch for other reasons too (parallel calls, hooks, compaction), so only
 * one thing counts: a turn that starts where an earlier turn started.
 */
export class Lineage {
  readonly #rows = new SeenIds();
  readonly #latestRows: string[] = [];
  /** For each row that a turn followed, the number of that turn's first entry. */
  readonly #turns: Map<string, number>;
  /** Whether the bookmark dropped rows or turns that earlier reads had seen. */
  readonly #lostRows: boolean;
  readonly #lostTurns: boolean;
  #isLinked: boolean;

  constructor(saved: Json) {
    for (const uuid of asTexts(saved.rows)) this.#markSeen(uuid);
    this.#turns = restoreMap(saved.turns, asNumber);
    this.#lostRows = saved.lostRows === true;
    this.#lostTurns = saved.lostTurns === true;
    this.#isLinked = saved.isLinked === true;
  }

  save(): Json {
    return {
      rows: [...this.#latestRows],
      turns: [...this.#turns].slice(-SAVED_TURNS),
      lostRows: this.#lostRows || this.#lostTurns || this.#rows.size > SAVED_ROWS,
      lostTurns: this.#lostTurns || this.#turns.size > SAVED_TURNS,
      isLinked: this.#isLinked,
    };
  }

  has(uuid: string): boolean {
    if (this.#rows.has(uuid)) return true;
    if (this.#lostRows) throw new FullReadRequired();
    return false;
  }

  /** Adds a row that starts a turn at entry `next`. Returns the first entry that it abandons, if any. */
  addTurn(row: Json, next: number, isPrompt: boolean): number | undefined {
    // A null parent means a rewind to the start only for a prompt in a file of linked rows, since an old `/clear` also
    // has no parent.
    const isRoot = row.parentUuid === null && isPrompt && (this.#isLinked || next === 0);
    const parent = isRoot ? NO_PARENT : asText(row.parentUuid);
    this.add(row);
    if (parent === undefined) return undefined;
    if (this.#isEvicted(parent)) throw new FullReadRequired();
    const abandoned = this.#turns.get(parent);
    if (abandoned === undefined) this.#turns.set(parent, next);
    return abandoned;
  }

  /** Adds a row with no visible events. A turn that follows it is treated as following the row's parent. */
  addSilentRow(row: Json): void {
    const [uuid, parent] = [asText(row.uuid), asText(row.parentUuid)];
    if (!uuid) return;
    if (parent) this.#isLinked = true;
    if (parent && this.#isEvicted(parent)) return;
    const turn = parent ? this.#turns.get(parent) : undefined;
    if (turn !== undefined) this.#turns.set(uuid, turn);
    this.add(row);
  }

  /** Adds a row that was written again. The next turn continues from the copy, and abandons nothing. */
  addRepeatedRow(row: Json): void {
    this.#turns.delete(asText(row.uuid) ?? "");
  }

  add(row: Json): void {
    if (typeof row.uuid === "string") this.#markSeen(row.uuid);
    if (asText(row.parentUuid)) this.#isLinked = true;
  }

  #markSeen(uuid: string): void {
    if (this.#rows.add(uuid) && this.#latestRows.push(uuid) > SAVED_ROWS) this.#latestRows.shift();
  }

  #isEvicted(parent: string): boolean {
    return this.#lostTurns && !this.#turns.has(parent) && !this.#rows.has(parent);
  }
}
