import type { Session } from "../model/session.ts";
import type { History } from "../search/history.ts";
import { Transcript } from "../search/transcript.ts";
import { TEXT_KIND } from "../store/chunk.ts";
import { findLastPrompt } from "../store/traces.ts";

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
    const above = findPrecedingPrompt(
      history,
      parent,
      call ?? parent.entryCount,
      call === null ? session.createdAt : null,
    );
    if (above) return above;
  }
  const number = findLastPrompt(history.index, session.row, entry, at);
  const [stored] = number === null ? [] : history.texts.readEntries(session.row, number, number + 1, [TEXT_KIND.user]);
  return stored?.entry.type === "prompt" ? stored.entry.text : null;
}
