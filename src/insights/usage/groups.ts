/** Every record falls in exactly one group, so each grouping adds up to the same total. */

import { groupBy } from "../../model/group-by.ts";
import { dayKey, dayOf } from "../../model/time-spec.ts";
import type { UsageRecord } from "./record.ts";
import { allTokens, type Totals, totalOf, UNKNOWN } from "./totals.ts";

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

export type Group<Key = string> = Readonly<{ key: Key; records: readonly UsageRecord[]; totals: Totals }>;

/** In the grouping by subagent: what no subagent used, and subagents of no recorded type. */
const MAIN = "(main)";
const UNTYPED = "(subagent)";

/** The Monday of the local week. */
function weekKey(at: number): string {
  return dayKey(dayOf(at, -((new Date(at).getDay() + 6) % 7)).start);
}

const KEYS: Readonly<Record<Grouping, (record: UsageRecord) => string>> = {
  day: ({ at }) => dayKey(at),
  week: ({ at }) => weekKey(at),
  month: ({ at }) => dayKey(at).slice(0, 7),
  agent: ({ agent }) => agent,
  model: ({ model }) => model ?? UNKNOWN,
  provider: ({ provider }) => provider ?? UNKNOWN,
  project: ({ project }) => project || UNKNOWN,
  session: ({ session }) => session.key,
  subagent: ({ subagent, subagentType }) => (subagent ? (subagentType ?? UNTYPED) : MAIN),
};

function isByTime(by: Grouping): boolean {
  return by === "day" || by === "week" || by === "month";
}

/** Groups by any key, in order of first appearance. */
export function groupsOf<Key>(records: Iterable<UsageRecord>, keyOf: (record: UsageRecord) => Key): Group<Key>[] {
  return Array.from(groupBy(records, keyOf), ([key, own]) => ({ key, records: own, totals: totalOf(own) }));
}

/** Periods are sorted chronologically, and other groups by descending cost. */
export function groupedBy(records: Iterable<UsageRecord>, by: Grouping): Group[] {
  const byKey = (a: Group, b: Group) => (a.key < b.key ? -1 : 1);
  const byCost = (a: Group, b: Group) =>
    b.totals.costUsd - a.totals.costUsd || allTokens(b.totals) - allTokens(a.totals) || byKey(a, b);
  return groupsOf(records, KEYS[by]).sort(isByTime(by) ? byKey : byCost);
}
