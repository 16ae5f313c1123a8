/** All normalized titles in one buffer. Searching it once is many times faster than searching each title. */
import { findNormalized, normalizeBytes } from "../model/normalize.ts";
import type { Session } from "../model/session.ts";
import { FRAGMENT_END } from "../store/chunk.ts";

export class Titles {
  readonly #normalized: Buffer;
  /** For each title, its session's row and where it ends. */
  readonly #rows: Uint32Array;
  readonly #ends: Uint32Array;
  readonly #highestRow: number;

  constructor(sessions: readonly Session[]) {
    const text = Buffer.allocUnsafe(sessions.reduce((sum, { title }) => sum + Buffer.byteLength(title) + 1, 0));
    let length = 0;
    for (const { title } of sessions) {
      length += text.write(title, length);
      text[length++] = FRAGMENT_END;
    }
    const normalized = Buffer.from(normalizeBytes(text));
    let end = -1;
    this.#normalized = normalized;
    this.#rows = Uint32Array.from(sessions, ({ row }) => row);
    this.#ends = this.#rows.map(() => {
      end = normalized.indexOf(FRAGMENT_END, end + 1);
      return end;
    });
    this.#highestRow = this.#rows.reduce((highest, row) => Math.max(highest, row), 0);
  }

  /** Returns 1 for each row whose title contains the needle. */
  findContaining(needle: Buffer): Uint8Array {
    const held = new Uint8Array(this.#highestRow + 1);
    let title = 0;
    for (let at = findNormalized(this.#normalized, needle); at >= 0; ) {
      while ((this.#ends[title] ?? at) < at) title += 1;
      held[this.#rows[title] ?? 0] = 1;
      at = findNormalized(this.#normalized, needle, this.#ends[title]);
    }
    return held;
  }
}
