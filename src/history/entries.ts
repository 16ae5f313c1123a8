/** Look-ups on one entry of a session that many commands share. */
import { listFragments } from "../model/event.ts";
import type { Session } from "../model/session.ts";
import type { History } from "../search/history.ts";
import { formatPosition } from "../search/position.ts";
import { Transcript } from "../search/transcript.ts";
import type { StoredEntry } from "../store/chunk.ts";
import { TEXT_KIND } from "../store/text-kinds.ts";
import { findLastPrompt } from "../store/traces.ts";

/** Returns the position of the entry's start, or null if it has no text to point at. */
export function getStartPosition(stored: StoredEntry | undefined): string | null {
  return stored && listFragments(stored.entry).length > 0
    ? formatPosition({ stored, fragment: 0, range: [0, 0] })
    : null;
}

/** Finds the user's last prompt up to an entry. For a subagent, that is the last prompt before it was started. */
export function findPrecedingPrompt(
  history: History,
  session: Session,
  entry: number,
  at: number | null = null,
): string | null {
  const parent = session.subagent ? history.catalog.getParent(session) : undefined;
  if (parent) {
    const call = Transcript.get(history, parent).findSpawningCall(session);
    const startedAt = call === null ? session.createdAt : null;
    const above = findPrecedingPrompt(history, parent, call ?? parent.entryCount, startedAt);
    if (above) return above;
  }
  const number = findLastPrompt(history.index, session.row, entry, at);
  const [stored] = number === null ? [] : history.texts.readEntries(session.row, number, number + 1, [TEXT_KIND.user]);
  return stored?.entry.type === "prompt" ? stored.entry.text : null;
}

/** A fork's inherited turns belong to its original, unless that is gone. */
export function getFirstOwnEntry({ catalog }: History, { agent, forkedFrom, ownFrom }: Session): number {
  if (ownFrom === 0 || forkedFrom === null) return ownFrom;
  return catalog.sessions.some((other) => other.agent === agent && other.id === forkedFrom) ? ownFrom : 0;
}
