/** Look-ups on one entry of a session that many commands share. */
import { fragmentsOf } from "../model/event.ts";
import type { Session } from "../model/session.ts";
import type { History } from "../search/history.ts";
import { positionOf } from "../search/position.ts";
import { rewoundRanges } from "../store/calls.ts";
import type { StoredEntry } from "../store/chunk.ts";

/** Returns the position of the entry's start, or null if it has no text to point at. */
export function startPosition(stored: StoredEntry | undefined): string | null {
  return stored && fragmentsOf(stored.entry).length > 0 ? positionOf({ stored, fragment: 0, range: [0, 0] }) : null;
}

/** Creates a test for whether the entry with a given number was rewound. */
export function rewoundTest({ index }: History, session: Session): (entry: number) => boolean {
  const ranges = rewoundRanges(index, session);
  return (entry) => ranges.some(([from, to]) => entry >= from && entry < to);
}
