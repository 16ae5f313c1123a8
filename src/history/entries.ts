/** What many commands ask about one entry of a session. */
import { fragmentsOf } from "../model/event.ts";
import type { Session } from "../model/session.ts";
import type { History } from "../search/history.ts";
import { positionOf } from "../search/position.ts";
import { rewoundRanges } from "../store/calls.ts";
import type { StoredEntry } from "../store/chunk.ts";

/** The position of its start. Null if it has no text to point at. */
export function startPosition(stored: StoredEntry | undefined): string | null {
  return stored && fragmentsOf(stored.entry).length > 0 ? positionOf({ stored, fragment: 0, range: [0, 0] }) : null;
}

/** Tells whether the entry of a number was taken back. */
export function rewoundTest({ index }: History, session: Session): (entry: number) => boolean {
  const ranges = rewoundRanges(index, session);
  return (entry) => ranges.some(([from, to]) => entry >= from && entry < to);
}
