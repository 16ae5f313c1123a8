/** Counts what a person and their agents said to each other in a period. */

import type { Entry, Time } from "../../model/event.ts";
import type { Session } from "../../model/session.ts";
import type { Period } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { listCallTimes, listEditTimes } from "../../store/calls.ts";
import { TEXT_KIND } from "../../store/chunk.ts";
import { ConversationAccumulator } from "./story/accumulator.ts";

const SPOKEN = [TEXT_KIND.user, TEXT_KIND.assistant, TEXT_KIND.other];

/** Subagents and sessions that a program started are left out: no person spoke in them. */
export function countConversations(sessions: readonly Session[], { start, end }: Period, history: History) {
  const counts = new ConversationAccumulator();
  for (const session of sessions) {
    if (session.subagent || session.automated) continue;
    const isInPeriod = (at: Time) => (at ?? session.modifiedAt) >= start && (at ?? session.modifiedAt) < end;
    function* readEntries(): Generator<Entry> {
      for (const { entry } of history.texts.streamEntries(session.row, SPOKEN, session.ownFrom)) {
        if (isInPeriod(entry.at)) yield entry;
      }
    }
    counts.add({
      title: session.title,
      project: history.getSessionFolder(session)?.project ?? history.getProjectName(session),
      entries: readEntries(),
      calls: listCallTimes(history.index, session).filter(isInPeriod).length,
      edited: listEditTimes(history.index, session).flatMap(([path, at]) => (isInPeriod(at) ? history.mask(path) : [])),
    });
  }
  return counts;
}
