/** Counts what a person and their agents said to each other in a period. */

import type { Entry, Time } from "../../model/event.ts";
import type { Session } from "../../model/session.ts";
import type { Period } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { callTimes, editTimes } from "../../store/calls.ts";
import { LANE } from "../../store/chunk.ts";
import { Tally } from "./story/tally.ts";

const SPOKEN = [LANE.user, LANE.assistant, LANE.other];

/** Subagents and sessions that a program started are left out: no person spoke in them. */
export function mine(sessions: readonly Session[], { start, end }: Period, history: History): Tally {
  const tally = new Tally();
  for (const session of sessions) {
    if (session.subagent || session.automated) continue;
    const inPeriod = (at: Time) => (at ?? session.modifiedAt) >= start && (at ?? session.modifiedAt) < end;
    function* entries(): Generator<Entry> {
      for (const { entry } of history.texts.all(session.row, SPOKEN, session.ownFrom)) {
        if (inPeriod(entry.at)) yield entry;
      }
    }
    tally.add({
      title: session.title,
      project: history.folderOf(session)?.project ?? history.projectOf(session),
      entries: entries(),
      calls: callTimes(history.index, session).filter(inPeriod).length,
      edited: editTimes(history.index, session).flatMap(([path, at]) => (inPeriod(at) ? history.mask(path) : [])),
    });
  }
  return tally;
}
