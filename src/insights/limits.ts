/** Words for a plan's limits, and for a session that ran out of quota. */
import { FIVE_HOURS_IN_MINUTES, type PlanLimit, WEEK_IN_MINUTES } from "../model/limits.ts";
import type { Session } from "../model/session.ts";
import { DAY, formatLocalTime, MINUTE, MONTHS, toDayKey } from "../model/time-spec.ts";

const WEEKDAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

export type QuotaFields = Pick<Session, "outOfQuota" | "quotaResetsAt" | "modifiedAt">;

/** "14:20" today, "Tue 14:20" in the coming days, and otherwise "12 Jan 14:20". */
export function formatResetTime(at: number, now: number): string {
  const date = new Date(at);
  const clock = formatLocalTime(date).slice(-5);
  if (toDayKey(at) === toDayKey(now)) return clock;
  const isSoon = at > now && at - now < 6 * DAY;
  return `${isSoon ? WEEKDAYS[date.getDay()] : `${date.getDate()} ${MONTHS[date.getMonth()]}`} ${clock}`;
}

export function nameLimitWindow(minutes: number): string {
  if (minutes === WEEK_IN_MINUTES) return "week";
  if (minutes % 1440 === 0) return `${minutes / 1440}d`;
  return minutes % 60 === 0 ? `${minutes / 60}h` : `${minutes}min`;
}

/** It rounds down, so that 100% means that the window is full. */
export const formatUsedPercent = ({ usedPercent }: PlanLimit) => `${Math.floor(usedPercent)}%`;

/** "5h 91%, resets 14:20". */
export function describeLimit(limit: PlanLimit, now: number): string {
  return `${nameLimitWindow(limit.minutes)} ${formatUsedPercent(limit)}, resets ${formatResetTime(limit.resetsAt, now)}`;
}

/** For each profile, the window that stops work first. Of two full ones, that is the one that resets last. */
export function listFullestLimits(limits: readonly PlanLimit[]): PlanLimit[] {
  return limits
    .toSorted((a, b) => b.usedPercent - a.usedPercent || b.resetsAt - a.resetsAt)
    .filter(({ name }, at, sorted) => sorted.findIndex((other) => other.name === name) === at);
}

/** Whether the limit that stopped a session still holds. One with no stated end is taken to hold for five hours. */
export function isStillOutOfQuota({ outOfQuota, quotaResetsAt, modifiedAt }: QuotaFields, now: number): boolean {
  return outOfQuota && now < (quotaResetsAt ?? modifiedAt + FIVE_HOURS_IN_MINUTES * MINUTE);
}

/** A phrase that follows "ran", as in "ran out of quota until 14:20". Null if the session did not end that way. */
export function describeQuotaStop({ outOfQuota, quotaResetsAt }: QuotaFields, now: number): string | null {
  if (!outOfQuota) return null;
  if (quotaResetsAt === null) return "out of quota";
  return now < quotaResetsAt
    ? `out of quota until ${formatResetTime(quotaResetsAt, now)}`
    : "out of quota, which has since reset";
}
