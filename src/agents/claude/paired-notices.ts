import type { Event, Notice } from "../../model/event.ts";
import { asNumber, asText, type Json } from "../../model/json.ts";
import { shorten } from "../../model/safe-text.ts";
import type { ParsedEvent } from "./conversation.ts";

const MAX_HELD_LENGTH = 4000;

/**
 * Two kinds of notice span two consecutive rows: a `!` line and its output, and a compaction and its summary. The first
 * row is buffered until the second arrives.
 */
export class PairedNotices {
  #held: Notice | undefined;

  constructor(saved: Json) {
    const { notice } = saved;
    if (notice !== "shell" && notice !== "compacted") return;
    this.#held = { type: "notice", at: asNumber(saved.at) ?? null, notice, text: asText(saved.text) };
  }

  save(): Json {
    return { ...this.#held };
  }

  /** Returns the events that this one completes. */
  add(piece: ParsedEvent): Event[] {
    const held = this.#held;
    const before = this.flush();
    if (piece.type === "shell-output") {
      return held?.notice === "shell" ? [{ ...held, text: `${held.text}\n${piece.text}`.trimEnd() }] : before;
    }
    if (piece.type !== "notice") return [...before, piece];
    if (piece.notice === "compacted" && piece.text !== undefined && held?.notice === "compacted") return [piece];
    if (piece.notice === "shell") this.#held = { ...piece, text: shorten(piece.text ?? "", MAX_HELD_LENGTH) };
    else if (piece.notice === "compacted" && piece.text === undefined) this.#held = piece;
    return this.#held ? before : [...before, piece];
  }

  /** Returns the buffered notice without waiting for its second row. */
  flush(): Event[] {
    const held = this.#held;
    this.#held = undefined;
    return held ? [held] : [];
  }
}
