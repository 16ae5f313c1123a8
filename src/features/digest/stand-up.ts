/** Groups a period's work by thread, and decides whether each thread is done, in progress or blocked. */

import { buildLiveBoard } from "../../history/live-activity.ts";
import { describeQuotaStop } from "../../insights/limits.ts";
import { STATE_LABELS } from "../../insights/state.ts";
import { groupBy } from "../../model/group-by.ts";
import { isWaiting, type LiveActivity } from "../../model/live-activity.ts";
import type { Session } from "../../model/session.ts";
import type { Period } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { buildSessionDigest } from "../../search/session-digest.ts";
import { listLinks } from "../../store/links.ts";
import { type PublishedWork, readPublishedWork } from "./published-work.ts";
import type { DayWork } from "./work.ts";

export const STATUSES = ["done", "in_progress", "blocked"] as const;
export type Status = (typeof STATUSES)[number];

const INTERRUPTED = "interrupted";

/** `reason` says what is left, or what it waits for. */
type Standing = Readonly<{ status: Status; reason: string | null }>;

export type ThreadWork = Standing &
  PublishedWork &
  Readonly<{
    id: string;
    project: string;
    branch: string | null;
    title: string;
    /** The title is a name or a plan's heading, and not the first prompt. */
    named: boolean;
    /** Those that were active in the period, the newest last. */
    sessions: readonly Session[];
    prompts: number;
    files: readonly string[];
    /** The last reply in the period. */
    outcome: string | null;
  }>;

function assessThread(
  history: History,
  newest: Session,
  detail: LiveActivity["detail"],
  end: number,
  now: number,
): Standing {
  const next = history.catalog.threads.findContinuation(newest);
  if ((next ?? newest).modifiedAt >= end) return { status: "in_progress", reason: "continued later" };
  const { state } = history.getState(newest, now);
  if (isWaiting(state)) {
    const what = detail?.text ?? (newest.awaits === "approval" ? "its plan" : null);
    return { status: "blocked", reason: STATE_LABELS[state] + (what ? `: ${what}` : "") };
  }
  if (state === "done" || (state === "idle" && newest.stepsLeft === 0)) return { status: "done", reason: null };
  const quota = state !== "working" && describeQuotaStop(newest, now);
  if (quota) return { status: "blocked", reason: `ran ${quota}` };
  const { unfinished } = buildSessionDigest(history, newest, { recent: true });
  if (state === "stopped" && newest.ending === "error")
    return { status: "blocked", reason: unfinished[0]?.replace(/^It /, "") ?? null };
  // An open step tells a team more than how the last turn ended.
  const left = unfinished.find((line) => /^(In progress|To do|Failed when last run):/.test(line));
  const ending = state === "stopped" ? INTERRUPTED : state === "working" ? "running now" : null;
  return {
    status: "in_progress",
    reason: left?.replace(/^In progress/, "started").replace(/^./, (first) => first.toLowerCase()) ?? ending,
  };
}

/** The threads come in the order in which their work ended. */
export function groupByThread(history: History, works: readonly DayWork[], period: Period, now: number): ThreadWork[] {
  const { catalog } = history;
  const board = buildLiveBoard(history, now);
  const ordered = works.toSorted((a, b) => a.day - b.day || a.session.modifiedAt - b.session.modifiedAt);
  const byThread = groupBy(ordered.toReversed(), ({ session }) =>
    catalog.threads.getThreadId(catalog.getTree(session).session),
  );
  return [...byThread].reverse().flatMap(([id, days]) => {
    const last = days.find(({ session }) => !session.subagent) ?? days[0];
    if (!last) return [];
    const { session, project } = last;
    const sessions = [...new Set(days.map((day) => day.session))].reverse();
    const published = readPublishedWork(history, sessions, period);
    // A session often ends back on the main branch, after its work was merged.
    const branch = published.commits.findLast((commit) => commit.branch)?.branch ?? session.branch;
    const titled = sessions.findLast((each) => each.named || listLinks(history.index, each, "plan-carried").length > 0);
    return {
      ...assessThread(history, session, board.get(session.key)?.activity.detail ?? null, period.end, now),
      ...published,
      ...{ id, project, branch: branch && history.maskName(branch), sessions },
      ...{ title: (titled ?? sessions[0] ?? session).title, named: titled !== undefined },
      prompts: days.reduce((sum, { prompts }) => sum + prompts, 0),
      files: [...new Set(days.flatMap(({ files }) => files))],
      outcome: last.outcome,
    };
  });
}

/** A thread that changed nothing is not worth a line if a program ran it, or if it was given up at its first prompt. */
export function isMinor({ files, commits, pullRequests, sessions, prompts, status, reason }: ThreadWork): boolean {
  if (files.length + commits.length + pullRequests.length > 0 || status === "blocked") return false;
  return sessions.every(({ automated }) => automated) || (prompts <= 1 && reason === INTERRUPTED);
}
