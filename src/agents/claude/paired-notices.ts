import type { Event, Notice } from "../../model/event.ts";
import { type Json, number, text } from "../../model/json.ts";
import { shorten } from "../../model/safe-text.ts";
import type { Piece } from "./conversation.ts";

const MAX_HELD_LENGTH = 4000;

/**
 * Two notices take two rows each, written together: a `!` line then its output, and a compaction then its summary.
 * The first half waits here for the second.
 */
export class Halves {
  #held: Notice | undefined;

  constructor(saved: Json) {
    const { notice } = saved;
    if (notice !== "shell" && notice !== "compacted") return;
    this.#held = { type: "notice", at: number(saved.at) ?? null, notice, text: text(saved.text) };
  }

  save(): Json {
    return { ...this.#held };
  }

  /** The events that are complete with this piece. */
  add(piece: Piece): Event[] {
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

  /** Gives up waiting. */
  flush(): Event[] {
    const held = this.#held;
    this.#held = undefined;
    return held ? [held] : [];
  }
}
