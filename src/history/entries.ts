/** Look-ups on one entry of a session that many commands share. */
import { listFragments } from "../model/event.ts";
import type { Session } from "../model/session.ts";
import type { History } from "../search/history.ts";
import { formatPosition } from "../search/position.ts";
import { readRewoundRanges } from "../store/calls.ts";
import type { StoredEntry } from "../store/chunk.ts";

/** Returns the position of the entry's start, or null if it has no text to point at. */
export function getStartPosition(stored: StoredEntry | undefined): string | null {
  return stored && listFragments(stored.entry).length > 0
    ? formatPosition({ stored, fragment: 0, range: [0, 0] })
    : null;
}

/** Creates a test for whether the entry with a given number was rewound. */
export function createRewoundTest({ index }: History, session: Session): (entry: number) => boolean {
  const ranges = readRewoundRanges(index, session);
  return (entry) => ranges.some(([from, to]) => entry >= from && entry < to);
}
