import type { Time } from "../../model/event.ts";
import { asNumber, asRecord, asText, type Json } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";
import { parseHistoryBase, parseUuidTime } from "./meta.ts";

/** A copy is written all at once, so if turns have no ids, a longer pause marks its end. */
const PAUSE_MS = 1000;

const restoreState = (saved: Json) => ({
  /** The session's id. It is set while a copy without an end marker may still start or continue. */
  id: asText(saved.id),
  forked: saved.forked === true,
  /** The turns so far were imported from another agent. */
  imported: saved.imported === true,
  /** Where a subagent's own rows start. */
  endOrdinal: asNumber(saved.endOrdinal),
  /** In a fork that `ah` wrote, the time up to which rows are copies. */
  endTime: asNumber(saved.endTime),
  /** The qualified id of such a fork's original, until it has been reported. */
  origin: asText(saved.origin),
  /** The time of the previous row, unless the turn has an id to compare instead. */
  previousAt: asNumber(saved.previousAt),
  /**
   * The state of a fork until its first pause. No model answers that fast, so a token count by then (`counted`) reveals
   * a copy even without the parent's meta.
   */
  opening: (["uncounted", "counted"] as const).find((each) => each === saved.opening),
});

/** Determines which rows are inherited, either read from an ancestor's file or copied to the start of this one. */
export class InheritedRows {
  active: boolean;
  readonly #state: ReturnType<typeof restoreState>;

  constructor(
    private readonly out: Recorder,
    saved: Json,
  ) {
    this.active = saved.active === true;
    this.#state = restoreState(saved);
  }

  save(): Json {
    return { ...this.#state, active: this.active };
  }

  get lacksEvents(): boolean {
    return this.#state.endOrdinal !== undefined;
  }

  addOwnMeta(meta: Json, at: Time): void {
    this.#state.endOrdinal = asNumber(meta.subagent_history_start_ordinal);
    this.#state.endTime = asNumber(meta.copied_until);
    this.#state.origin = asText(meta.copied_from);
    this.active = this.lacksEvents || this.#state.endTime !== undefined;
    this.#state.id = this.active || parseHistoryBase(meta) ? undefined : asText(meta.id);
    this.#state.forked = asText(meta.forked_from_id) !== undefined;
    this.#state.previousAt = at ?? undefined;
    this.#state.opening = this.#state.forked && this.#state.id ? "uncounted" : undefined;
  }

  /** Notes a token count, and returns whether it is already known to be inherited. */
  observeTokenCount(): boolean {
    if (!this.#state.opening) return this.active;
    this.#state.opening = "counted";
    return this.active || this.out.next === 0;
  }

  /** A copy starts with the parent's meta. */
  addOtherMeta(meta: Json, subagent: boolean): void {
    if (!this.#state.id || this.active || meta.id === this.#state.id || this.out.next > 0) return;
    this.active = true;
    if (!this.#state.forked && !subagent) this.out.facts({ forkedFrom: asText(meta.id) });
  }

  /** Whether this is the first of the session's own rows after a copy. */
  endsAt(row: Json, at: Time): boolean {
    if (this.#state.endOrdinal !== undefined) return (asNumber(row.ordinal) ?? -1) >= this.#state.endOrdinal;
    if (this.#state.endTime !== undefined) return at !== null && at > this.#state.endTime;
    if (!this.#state.id) return false;
    const payload = asRecord(row.payload);
    if (payload.type === "task_started") {
      const turn = asText(payload.turn_id) ?? "";
      const isOwn = !turn.startsWith("external-import-turn-");
      if (!isOwn || this.#state.imported) return this.#endsImport(isOwn);
      if (parseUuidTime(turn) !== undefined && parseUuidTime(this.#state.id) !== undefined)
        return this.#endsAtTurn(turn > this.#state.id);
      this.#state.previousAt ??= at ?? undefined;
    }
    if (this.#state.previousAt === undefined || at === null) return false;
    const paused = at - this.#state.previousAt > PAUSE_MS;
    this.#state.previousAt = at;
    if (paused) this.#endOpening();
    return this.active && paused && row.type !== "session_meta";
  }

  #endsImport(isOwn: boolean): boolean {
    this.#state.previousAt = undefined;
    this.#state.imported = !isOwn;
    this.active = true;
    return isOwn;
  }

  /** Ids sort by time, so the turns of a copy are older than the session itself. */
  #endsAtTurn(own: boolean): boolean {
    this.#state.previousAt = undefined;
    if (own) {
      this.#state.id = undefined;
      this.#endOpening();
    } else this.active ||= this.#state.forked && this.out.next === 0;
    return own && this.active;
  }

  #endOpening(): void {
    this.active ||= this.#state.opening === "counted";
    this.#state.opening = undefined;
  }

  end(): void {
    this.pause();
    this.active = false;
    this.#state.id = undefined;
    this.#state.endOrdinal = undefined;
    this.#state.endTime = undefined;
    this.#state.opening = undefined;
  }

  pause(): void {
    if (this.active && this.out.next > 0) this.out.inherit();
    if (this.#state.origin) this.out.link({ kind: "copy", value: this.#state.origin });
    this.#state.origin = undefined;
  }
}
