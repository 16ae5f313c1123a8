import type { Time } from "../../model/event.ts";
import { asNumber, asRecord, asText, type Json } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";
import { isImportedTurn } from "./imports.ts";
import { parseHistoryBase, parseUuidTime } from "./meta.ts";

/** A copy is written all at once, so if turns have no ids, a longer pause marks its end. */
const PAUSE_MS = 1000;

/** Determines which rows are inherited, either read from an ancestor's file or copied to the start of this one. */
export class InheritedRows {
  active: boolean;
  /** The session's id. It is set while a copy without an end marker may still start or continue. */
  #id: string | undefined;
  #forked: boolean;
  /** The turns so far were imported from another agent. */
  #imported: boolean;
  /** Where a subagent's own rows start. */
  #endOrdinal: number | undefined;
  /** The time of the previous row, unless the turn has an id to compare instead. */
  #previousAt: number | undefined;
  /**
   * The state of a fork until its first pause. No model answers that fast, so a token count by then (`counted`) reveals
   * a copy even without the parent's meta.
   */
  #opening: "uncounted" | "counted" | undefined;

  constructor(
    private readonly out: Recorder,
    saved: Json,
  ) {
    this.active = saved.active === true;
    this.#id = asText(saved.id);
    this.#forked = saved.forked === true;
    this.#imported = saved.imported === true;
    this.#endOrdinal = asNumber(saved.endOrdinal);
    this.#previousAt = asNumber(saved.previousAt);
    this.#opening = saved.opening === "uncounted" || saved.opening === "counted" ? saved.opening : undefined;
  }

  save(): Json {
    return {
      active: this.active,
      id: this.#id,
      forked: this.#forked,
      imported: this.#imported,
      endOrdinal: this.#endOrdinal,
      previousAt: this.#previousAt,
      opening: this.#opening,
    };
  }

  get lacksEvents(): boolean {
    return this.#endOrdinal !== undefined;
  }

  withInherited(read: () => void): void {
    this.active = true;
    read();
    this.end();
  }

  addOwnMeta(meta: Json, at: Time): void {
    this.#endOrdinal = asNumber(meta.subagent_history_start_ordinal);
    this.active = this.lacksEvents;
    this.#id = this.active || parseHistoryBase(meta) ? undefined : asText(meta.id);
    this.#forked = asText(meta.forked_from_id) !== undefined;
    this.#previousAt = at ?? undefined;
    this.#opening = this.#forked && this.#id ? "uncounted" : undefined;
  }

  /** Notes a token count, and returns whether it is already known to be inherited. */
  observeTokenCount(): boolean {
    if (!this.#opening) return this.active;
    this.#opening = "counted";
    return this.active || this.out.next === 0;
  }

  /** A copy starts with the parent's meta. */
  addOtherMeta(meta: Json, subagent: boolean): void {
    if (!this.#id || this.active || meta.id === this.#id || this.out.next > 0) return;
    this.active = true;
    if (!this.#forked && !subagent) this.out.facts({ forkedFrom: asText(meta.id) });
  }

  /** Whether this is the first of the session's own rows after a copy. */
  endsAt(row: Json, at: Time): boolean {
    if (this.#endOrdinal !== undefined) return (asNumber(row.ordinal) ?? -1) >= this.#endOrdinal;
    if (!this.#id) return false;
    const payload = asRecord(row.payload);
    if (payload.type === "task_started") {
      const turn = asText(payload.turn_id) ?? "";
      const isOwn = !isImportedTurn(turn);
      if (!isOwn || this.#imported) return this.#endsImport(isOwn);
      if (parseUuidTime(turn) !== undefined && parseUuidTime(this.#id) !== undefined)
        return this.#endsAtTurn(turn > this.#id);
      this.#previousAt ??= at ?? undefined;
    }
    if (this.#previousAt === undefined || at === null) return false;
    const paused = at - this.#previousAt > PAUSE_MS;
    this.#previousAt = at;
    if (paused) this.#endOpening();
    return this.active && paused && row.type !== "session_meta";
  }

  #endsImport(isOwn: boolean): boolean {
    this.#previousAt = undefined;
    this.#imported = !isOwn;
    this.active = true;
    return isOwn;
  }

  /** Ids sort by time, so the turns of a copy are older than the session itself. */
  #endsAtTurn(own: boolean): boolean {
    this.#previousAt = undefined;
    if (own) {
      this.#id = undefined;
      this.#endOpening();
    } else this.active ||= this.#forked && this.out.next === 0;
    return own && this.active;
  }

  #endOpening(): void {
    this.active ||= this.#opening === "counted";
    this.#opening = undefined;
  }

  end(): void {
    this.pause();
    this.active = false;
    this.#id = undefined;
    this.#endOrdinal = undefined;
    this.#opening = undefined;
  }

  pause(): void {
    if (this.active && this.out.next > 0) this.out.inherit();
  }
}
