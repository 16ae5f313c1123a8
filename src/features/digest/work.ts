/** Reads what a session did on each day of a period, without decompressing tool output. */

import { mapSessions, type SessionTask } from "../../history/session-tasks.ts";
import { clip } from "../../insights/budget.ts";
import { type AgentText, isTurnPrompt, type Time } from "../../model/event.ts";
import type { Session, SessionState } from "../../model/session.ts";
import { getDayPeriod, type Period } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { createRewoundTest, listEditTimes } from "../../store/calls.ts";
import { TEXT_KIND } from "../../store/text-kinds.ts";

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

type DayRecord = Omit<DayWork, "project" | "session" | "state">;

/** Only the last of the `replies` has its text read, since that means masking it. */
type Day = { prompts: number; asked: string[]; replies: AgentText[]; files: Set<string> };

const LONGEST = 1000;
/** Copies the text, since a slice would keep the whole string in memory. */
const copyClipped = (text: string) => Buffer.from(clip(text.trim(), LONGEST)).toString();

/** A step with no timestamp uses the previous one, or the session's last-modified time if there is none. */
function readDays(history: History, session: Session, period: Period): DayRecord[] {
  if (session.createdAt >= period.end) return [];
  const days = new Map<number, Day>();
  const getDay = (time: Time): Day | undefined => {
    const at = time ?? session.modifiedAt;
    if (at < period.start || at >= period.end) return undefined;
    const { start } = getDayPeriod(at);
    if (!days.has(start)) days.set(start, { prompts: 0, asked: [], replies: [], files: new Set() });
    return days.get(start);
  };
  const isRewound = createRewoundTest(history.index, session);
  let time: Time = null;
  const entries = history.texts.streamEntries(session.row, [TEXT_KIND.user, TEXT_KIND.assistant], session.ownFrom);
  for (const { number, entry } of entries) {
    time = entry.at ?? time;
    const day = getDay(time);
    if (day && isTurnPrompt(entry)) day.prompts += 1;
    if (!day || isRewound(number)) continue;
    if (isTurnPrompt(entry) && entry.text.trim()) day.asked.push(copyClipped(entry.text));
    if (entry.type === "reply") day.replies.push(entry);
  }
  for (const member of session.subagent ? [session] : history.catalog.getTree(session).members)
    for (const [path, at] of listEditTimes(history.index, member)) getDay(at)?.files.add(history.mask(path));
  return Array.from(days, ([day, { files, replies, ...rest }]) => ({
    ...rest,
    day,
    outcome: copyClipped(replies.findLast(({ text }) => text.trim())?.text ?? "") || null,
    files: [...files],
  }));
}

export const DAILY_WORK: SessionTask<Period, DayRecord[]> = {
  name: "daily work",
  prepare: (history, period) => (session) => readDays(history, session, period),
};

/** For each session that did anything in the period, its days. */
export function* readDailyWork(
  history: History,
  sessions: readonly Session[],
  period: Period,
  now: number,
): Generator<DayWork[]> {
  for (const [session, days] of mapSessions(history, sessions, DAILY_WORK, period)) {
    const lastDay = getDayPeriod(session.modifiedAt).start;
    const project = history.getProjectName(session);
    const getState = (day: number) => (day === lastDay ? history.getState(session, now) : undefined);
    if (days.length > 0) yield days.map((each) => ({ ...each, project, session, state: getState(each.day) }));
  }
}
