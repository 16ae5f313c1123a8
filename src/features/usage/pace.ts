/** Compares the cost of an interval with that of the equally long interval before it. */

import { computeAmounts, listActiveDays } from "../../insights/usage/figures.ts";
import type { UsageRecord } from "../../insights/usage/record.ts";
import { roundUsd } from "../../insights/usage/totals.ts";
import { getDayPeriod, type Period, toDayKey } from "../../model/time-spec.ts";

const DEFAULT_DAYS = 30;
/** A shorter interval is too little to project from. */
const SHORTEST_MS = 3_600_000;

const toLocalClock = (at: number) => at - new Date(at).getTimezoneOffset() * 60_000;

/** If `start` is a midnight, the length is measured in local time, so that a day of 23 or 25 hours is one day. */
function findPreviousStart(start: number, end: number): number {
  if (getDayPeriod(start).start !== start) return start - (end - start);
  const date = new Date(start);
  const midnight = Date.UTC(date.getFullYear(), date.getMonth(), date.getDate());
  return new Date(date.getFullYear(), date.getMonth(), date.getDate(), 0, 0, 0, midnight - toLocalClock(end)).getTime();
}

/** The interval is the elapsed part of the period, or its last 30 days if it has no start. */
export function computePace(period: Period, now: number, getRecords: (period: Period) => readonly UsageRecord[]) {
  const bounded = period.start > 0;
  const end = Math.min(period.end, now + 1);
  const start = bounded ? period.start : getDayPeriod(end - 1, 1 - DEFAULT_DAYS).start;
  const length = end - start;
  if (!(length > 0)) return null;
  const summarizeInterval = (from: number, to: number) => {
    const records = getRecords({ start: from, end: to });
    const days = { first_day: toDayKey(from), last_day: toDayKey(to - 1) };
    return { ...days, active_days: listActiveDays(records).size, ...computeAmounts(records) };
  };
  const [current, previous] = [summarizeInterval(start, end), summarizeInterval(findPreviousStart(start, end), start)];
  if (current.responses + previous.responses === 0) return null;
  const comparable = !current.cost_is_lower_bound && !previous.cost_is_lower_bound;
  const cost = current.cost_usd;
  const unfinished = bounded && Number.isFinite(period.end) && period.end > end && length >= SHORTEST_MS;
  return {
    current,
    previous,
    change: comparable && previous.cost_usd ? (cost ?? 0) / previous.cost_usd - 1 : null,
    cost_per_active_day_usd: cost ? roundUsd(cost / current.active_days) : null,
    projected_cost_usd: cost && unfinished ? roundUsd((cost * (period.end - start)) / length) : null,
  };
}
