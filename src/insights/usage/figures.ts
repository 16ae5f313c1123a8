/** The figures that pages share, as their JSON has them. */

import { dayKey } from "../../model/time-spec.ts";
import { streaksOf, weekdayOf } from "./calendar.ts";
import { type Grouping, groupedBy } from "./groups.ts";
import type { UsageRecord } from "./record.ts";
import { allTokens, knownCost, totalOf } from "./totals.ts";

/** `cost_usd` is null if nothing had a price. */
export function amountsOf(records: readonly UsageRecord[], totals = totalOf(records)) {
  return {
    sessions: new Set(records.map(({ session }) => session.key)).size,
    responses: totals.responses,
    input_tokens: totals.input,
    output_tokens: totals.output,
    cache_read_tokens: totals.cacheRead,
    cache_write_tokens: totals.cacheWrite,
    total_tokens: allTokens(totals),
    cost_usd: knownCost(totals),
    ...totals.caveats,
  };
}

export type Amounts = ReturnType<typeof amountsOf>;
export type Named = Amounts & Readonly<{ name: string }>;

/** Periods are sorted chronologically, and other groups by descending cost. */
export function breakdownOf(records: readonly UsageRecord[], by: Grouping): Named[] {
  return groupedBy(records, by).map((group) => ({ name: group.key, ...amountsOf(group.records, group.totals) }));
}

/** Responses in each local hour and on each weekday, Monday first. */
export function profileOf(records: readonly UsageRecord[]): { hours: number[]; weekdays: number[] } {
  const hours = Array<number>(24).fill(0);
  const weekdays = Array<number>(7).fill(0);
  for (const { at, responses } of records) {
    const [hour, weekday] = [new Date(at).getHours(), weekdayOf(dayKey(at))];
    hours[hour] = (hours[hour] ?? 0) + responses;
    weekdays[weekday] = (weekdays[weekday] ?? 0) + responses;
  }
  return { hours, weekdays };
}

export function activeDaysOf(records: readonly UsageRecord[]): Set<string> {
  return new Set(records.map(({ at }) => dayKey(at)));
}

export function summaryOf(records: readonly UsageRecord[], now: number) {
  const days = activeDaysOf(records);
  const { longest, current } = streaksOf(days, dayKey(now));
  const { hours } = profileOf(records);
  return {
    ...amountsOf(records),
    active_days: days.size,
    longest_streak: longest,
    current_streak: current,
    peak_hour: records.length === 0 ? null : hours.indexOf(Math.max(...hours)),
  };
}
