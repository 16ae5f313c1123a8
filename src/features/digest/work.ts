/** Reads what a session did on each day of a period, without decompressing tool output. */

import { rewoundTest } from "../../history/entries.ts";
import { clip } from "../../insights/budget.ts";
import { isTurnPrompt, type Time } from "../../model/event.ts";
import type { Session } from "../../model/session.ts";
import { dayOf } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { editTimes } from "../../store/calls.ts";
import { LANE } from "../../store/chunk.ts";
import type { Work } from "./period.ts";

type Day = { prompts: number; asked: string[]; outcome: string | null; files: Set<string> };

const LONGEST = 1000;
/** Copies the text, since a slice would keep the whole string in memory. */
const kept = (text: string) => Buffer.from(clip(text.trim(), LONGEST)).toString();

/** A step with no timestamp uses the previous one, or the session's last-modified time if there is none. */
export function workOf(history: History, session: Session, inPeriod: (at: number) => boolean, now: number): Work[] {
  const days = new Map<number, Day>();
  const dayFor = (time: Time): Day | undefined => {
    const at = time ?? session.modifiedAt;
    if (!inPeriod(at)) return undefined;
    const { start } = dayOf(at);
    if (!days.has(start)) days.set(start, { prompts: 0, asked: [], outcome: null, files: new Set() });
    return days.get(start);
  };
  const isRewound = rewoundTest(history, session);
  let time: Time = null;
  for (const { number, entry } of history.texts.all(session.row, [LANE.user, LANE.assistant], session.ownFrom)) {
    time = entry.at ?? time;
    const day = dayFor(time);
    if (day && isTurnPrompt(entry)) day.prompts += 1;
    if (!day || isRewound(number)) continue;
    if (isTurnPrompt(entry) && entry.text.trim()) day.asked.push(kept(entry.text));
    if (entry.type === "reply" && entry.text.trim()) day.outcome = kept(entry.text);
  }
  for (const member of session.subagent ? [session] : history.catalog.familyOf(session).members)
    for (const [path, at] of editTimes(history.index, member)) dayFor(at)?.files.add(history.mask(path));
  const lastDay = dayOf(session.modifiedAt).start;
  return Array.from(days, ([day, { files, ...rest }]) => ({
    ...rest,
    day,
    project: history.projectOf(session),
    session,
    state: day === lastDay ? history.stateOf(session, now) : undefined,
    files: [...files],
    fileCount: files.size,
  }));
}
