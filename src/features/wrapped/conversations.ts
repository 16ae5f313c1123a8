/** Counts what a person and their agents said to each other in a period. */

import { mapSessions, type SessionTask } from "../../history/session-tasks.ts";
import type { Entry, Time } from "../../model/event.ts";
import type { Session } from "../../model/session.ts";
import type { Period } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { listCallTimes, listEditTimes } from "../../store/calls.ts";
import { TEXT_KIND } from "../../store/text-kinds.ts";
import type { TextStore } from "../../store/texts.ts";
import { ConversationAccumulator, type ConversationCounts } from "./story/accumulator.ts";

export const CONVERSATION_COUNTS: SessionTask<Period, ConversationCounts> = {
  name: "conversation counts",
  prepare(history, { start, end }) {
    return (session) => {
      const isInPeriod = (at: Time) => (at ?? session.modifiedAt) >= start && (at ?? session.modifiedAt) < end;
      function* readEntries(texts: TextStore, textKinds: readonly number[]): Generator<Entry> {
        for (const { entry } of texts.streamEntries(session.row, textKinds, session.ownFrom))
          if (isInPeriod(entry.at)) yield entry;
      }
      function* readSpoken(): Generator<Entry> {
        yield* readEntries(history.texts, [TEXT_KIND.user]);
        yield* readEntries(history.unmaskedTexts, [TEXT_KIND.assistant, TEXT_KIND.other]);
      }
      const counts = new ConversationAccumulator();
      counts.add({
        title: session.title,
        project: history.getSessionFolder(session)?.project ?? history.getProjectName(session),
        entries: readSpoken(),
        calls: listCallTimes(history.index, session).filter(isInPeriod).length,
        edited: listEditTimes(history.index, session).flatMap(([path, at]) =>
          isInPeriod(at) ? history.maskName(path) : [],
        ),
      });
      return counts;
    };
  },
};

/** Subagents and sessions that a program started are left out: no person spoke in them. */
export function countConversations(sessions: readonly Session[], period: Period, history: History) {
  const spoken = sessions.filter(({ subagent, automated }) => !subagent && !automated);
  const total = new ConversationAccumulator();
  for (const [, counts] of mapSessions(history, spoken, CONVERSATION_COUNTS, period)) total.merge(counts);
  return total;
}
