import type { Session } from "../model/session.ts";
import type { History } from "../search/history.ts";
import { Transcript } from "../search/transcript.ts";
import { LANE } from "../store/chunk.ts";
import { promptUpTo } from "../store/traces.ts";

/** Finds the user's last prompt up to an entry. For a subagent, that is the last prompt before it was started. */
export function promptOf(history: History, session: Session, entry: number, at: number | null = null): string | null {
  const parent = session.subagent ? history.catalog.parentOf(session) : undefined;
  if (parent) {
    const call = Transcript.of(history, parent).callOf(session);
    const above = promptOf(history, parent, call ?? parent.entryCount, call === null ? session.createdAt : null);
    if (above) return above;
  }
  const number = promptUpTo(history.index, session.row, entry, at);
  const [stored] = number === null ? [] : history.texts.entries(session.row, number, number + 1, [LANE.user]);
  return stored?.entry.type === "prompt" ? stored.entry.text : null;
}
