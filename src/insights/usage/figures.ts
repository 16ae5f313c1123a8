/** The figures that pages share, as their JSON has them. */

import { toDayKey } from "../../model/time-spec.ts";
import { findStreaks, getWeekday } from "./calendar.ts";
import { type Grouping, groupUsage } from "./groups.ts";
import type { UsageRecord } from "./record.ts";
import { getKnownCost, sumTokens, sumUsageRecords } from "./totals.ts";

/** `cost_usd` is null if nothing had a price. */
export function computeAmounts(records: readonly UsageRecord[], totals = sumUsageRecords(records)) {
  return {
    sessions: new Set(records.map(({ session }) => session.key)).size,
    responses: totals.responses,
    input_tokens: totals.input,
    output_tokens: totals.output,
    cache_read_tokens: totals.cacheRead,
    cache_write_tokens: totals.cacheWrite,
    total_tokens: sumTokens(totals),
    cost_usd: getKnownCost(totals),
    ...totals.caveats,
  };
}

export type Amounts = ReturnType<typeof computeAmounts>;
export type NamedAmounts = Amounts & Readonly<{ name: string }>;

/** Periods are sorted chronologically, and other groups by descending cost. */
export function computeBreakdown(records: readonly UsageRecord[], by: Grouping): NamedAmounts[] {
  return groupUsage(records, by).map((group) => ({ name: group.key, ...computeAmounts(group.records, group.totals) }));
}

/** Responses in each local hour and on each weekday, Monday first. */
export function computeActivityProfile(records: readonly UsageRecord[]): { hours: number[]; weekdays: number[] } {
  const hours = Array<number>(24).fill(0);
  const weekdays = Array<number>(7).fill(0);
  for (const { at, responses } of records) {
    const [hour, weekday] = [new Date(at).getHours(), getWeekday(toDayKey(at))];
    hours[hour] = (hours[hour] ?? 0) + responses;
    weekdays[weekday] = (weekdays[weekday] ?? 0) + responses;
  }
  return { hours, weekdays };
}

export function listActiveDays(records: readonly UsageRecord[]): Set<string> {
  return new Set(records.map(({ at }) => toDayKey(at)));
}

export function summarizeUsage(records: readonly UsageRecord[], now: number) {
  const days = listActiveDays(records);
  const { longest, current } = findStreaks(days, toDayKey(now));
  const { hours } = computeActivityProfile(records);
  return {
    ...computeAmounts(records),
    active_days: days.size,
    longest_streak: longest,
    current_streak: current,
    peak_hour: records.length === 0 ? null : hours.indexOf(Math.max(...hours)),
  };
}
