/** Reads what a session did on each day of a period, without decompressing tool output. */

import { createRewoundTest } from "../../history/entries.ts";
import { clip } from "../../insights/budget.ts";
import { isTurnPrompt, type Time } from "../../model/event.ts";
import type { Session, SessionState } from "../../model/session.ts";
import { getDayPeriod } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { listEditTimes } from "../../store/calls.ts";
import { TEXT_KIND } from "../../store/chunk.ts";

/** What one session did on one day. `state` is set on its last day. */
export type DayWork = Readonly<{
  /** The time at which the day starts. */
  day: number;
  project: string;
  session: Session;
  state?: SessionState;
  prompts: number;
  asked: readonly string[];
  /** The day's last reply. */
  outcome: string | null;
  files: readonly string[];
}>;

type Day = { prompts: number; asked: string[]; outcome: string | null; files: Set<string> };

const LONGEST = 1000;
/** Copies the text, since a slice would keep the whole string in memory. */
const copyClipped = (text: string) => Buffer.from(clip(text.trim(), LONGEST)).toString();

/** A step with no timestamp uses the previous one, or the session's last-modified time if there is none. */
export function readDailyWork(
  history: History,
  session: Session,
  inPeriod: (at: number) => boolean,
  now: number,
): DayWork[] {
  const days = new Map<number, Day>();
  const getDay = (time: Time): Day | undefined => {
    const at = time ?? session.modifiedAt;
    if (!inPeriod(at)) return undefined;
    const { start } = getDayPeriod(at);
    if (!days.has(start)) days.set(start, { prompts: 0, asked: [], outcome: null, files: new Set() });
    return days.get(start);
  };
  const isRewound = createRewoundTest(history, session);
  let time: Time = null;
  const entries = history.texts.streamEntries(session.row, [TEXT_KIND.user, TEXT_KIND.assistant], session.ownFrom);
  for (const { number, entry } of entries) {
    time = entry.at ?? time;
    const day = getDay(time);
    if (day && isTurnPrompt(entry)) day.prompts += 1;
    if (!day || isRewound(number)) continue;
    if (isTurnPrompt(entry) && entry.text.trim()) day.asked.push(copyClipped(entry.text));
    if (entry.type === "reply" && entry.text.trim()) day.outcome = copyClipped(entry.text);
  }
  for (const member of session.subagent ? [session] : history.catalog.getTree(session).members)
    for (const [path, at] of listEditTimes(history.index, member)) getDay(at)?.files.add(history.mask(path));
  const lastDay = getDayPeriod(session.modifiedAt).start;
  return Array.from(days, ([day, { files, ...rest }]) => ({
    ...rest,
    day,
    project: history.getProjectName(session),
    session,
    state: day === lastDay ? history.getState(session, now) : undefined,
    files: [...files],
  }));
}
