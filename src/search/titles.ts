/** All normalized titles in one buffer. Searching it once is many times faster than searching each title. */
import { findNormalized, normalizeBytes } from "../model/normalize.ts";
import type { Session } from "../model/session.ts";
import { FRAGMENT_END } from "../store/chunk.ts";

/** Returns 1 for each row whose title contains the needle. */
export type TitleSearch = (needle: Buffer) => Uint8Array;

export function createTitleSearch(sessions: readonly Session[]): TitleSearch {
  const text = Buffer.allocUnsafe(sessions.reduce((sum, { title }) => sum + Buffer.byteLength(title) + 1, 0));
  let length = 0;
  for (const { title } of sessions) {
    length += text.write(title, length);
    text[length++] = FRAGMENT_END;
  }
  const normalized = Buffer.from(normalizeBytes(text));
  let end = -1;
  const rows = Uint32Array.from(sessions, ({ row }) => row);
  const ends = rows.map(() => {
    end = normalized.indexOf(FRAGMENT_END, end + 1);
    return end;
  });
  const highestRow = rows.reduce((highest, row) => Math.max(highest, row), 0);
  return (needle) => {
    const held = new Uint8Array(highestRow + 1);
    let title = 0;
    for (let at = findNormalized(normalized, needle); at >= 0; ) {
      while ((ends[title] ?? at) < at) title += 1;
      held[rows[title] ?? 0] = 1;
      at = findNormalized(normalized, needle, ends[title]);
    }
    return held;
  };
}
