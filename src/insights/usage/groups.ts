/** Every record falls in exactly one group, so each grouping adds up to the same total. */

import { groupBy } from "../../model/group-by.ts";
import { getDayPeriod, toDayKey } from "../../model/time-spec.ts";
import type { UsageRecord } from "./record.ts";
import { sumTokens, sumUsageRecords, UNKNOWN, type UsageTotals } from "./totals.ts";

export const GROUPINGS = [
  "day",
  "week",
  "month",
  "agent",
  "model",
  "provider",
  "project",
  "session",
  "subagent",
] as const;
export type Grouping = (typeof GROUPINGS)[number];

export type UsageGroup<Key = string> = Readonly<{ key: Key; records: readonly UsageRecord[]; totals: UsageTotals }>;

/** In the grouping by subagent: what no subagent used, and subagents of no recorded type. */
const MAIN = "(main)";
const UNTYPED = "(subagent)";

/** The Monday of the local week. */
function getWeekKey(at: number): string {
  return toDayKey(getDayPeriod(at, -((new Date(at).getDay() + 6) % 7)).start);
}

const KEYS: Readonly<Record<Grouping, (record: UsageRecord) => string>> = {
  day: ({ at }) => toDayKey(at),
  week: ({ at }) => getWeekKey(at),
  month: ({ at }) => toDayKey(at).slice(0, 7),
  agent: ({ agent }) => agent,
  model: ({ model }) => model ?? UNKNOWN,
  provider: ({ provider }) => provider ?? UNKNOWN,
  project: ({ project }) => project || UNKNOWN,
  session: ({ session }) => session.key,
  subagent: ({ subagent, subagentType }) => (subagent ? (subagentType ?? UNTYPED) : MAIN),
};

/** Groups by any key, in order of first appearance. */
export function groupUsageByKey<Key>(
  records: Iterable<UsageRecord>,
  getKey: (record: UsageRecord) => Key,
): UsageGroup<Key>[] {
  return Array.from(groupBy(records, getKey), ([key, own]) => ({ key, records: own, totals: sumUsageRecords(own) }));
}

/** Periods are sorted chronologically, and other groups by descending cost. */
export function groupUsage(records: Iterable<UsageRecord>, by: Grouping): UsageGroup[] {
  const compareKeys = (a: UsageGroup, b: UsageGroup) => (a.key < b.key ? -1 : 1);
  const compareCosts = (a: UsageGroup, b: UsageGroup) =>
    b.totals.costUsd - a.totals.costUsd || sumTokens(b.totals) - sumTokens(a.totals) || compareKeys(a, b);
  const isByTime = by === "day" || by === "week" || by === "month";
  return groupUsageByKey(records, KEYS[by]).sort(isByTime ? compareKeys : compareCosts);
}
