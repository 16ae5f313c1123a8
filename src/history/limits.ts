import { isStillOutOfQuota } from "../insights/limits.ts";
import type { PlanLimit } from "../model/limits.ts";
import { getBaseName } from "../model/paths.ts";
import type { Session } from "../model/session.ts";
import { DAY, MINUTE } from "../model/time-spec.ts";
import type { History } from "../search/history.ts";
import { hasResponseAfter, listNewestLimits } from "../store/limits.ts";

const LONGEST_WINDOW_MS = 31 * DAY;
/** A response that had begun when the window filled up still arrives. */
const LAST_RESPONSE_MS = 10 * MINUTE;

/** The windows of each profile that have not reset yet, shortest first. A reading from the future is ignored. */
export function listPlanLimits({ index, roots }: History, now: number): PlanLimit[] {
  const current = listNewestLimits(index, { start: now - LONGEST_WINDOW_MS, end: now + MINUTE })
    .filter(({ resetsAt }) => resetsAt > now)
    .filter(({ agent, root }) => roots.some((each) => each.agent === agent && each.path === root))
    // If work went on past a full window, the user has changed plan or account.
    .filter((limit) => limit.usedPercent < 100 || !hasResponseAfter(index, limit, limit.at + LAST_RESPONSE_MS));
  return current.map((limit) => {
    const isShared = current.some(({ agent, root }) => agent === limit.agent && root !== limit.root);
    return { ...limit, name: isShared ? `${limit.agent}/${getBaseName(limit.root)}` : limit.agent };
  });
}

/** Whether a session ran out of quota, the limit still holds, and its work has not gone on here or elsewhere. */
export function isAwaitingQuota(history: History, session: Session, now: number): boolean {
  if (session.subagent || !isStillOutOfQuota(session, now)) return false;
  return !["done", "working"].includes(history.getState(session, now).state);
}
