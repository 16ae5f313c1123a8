/** The figures of a usage report, as its JSON has them. */

import { daysFrom } from "../../insights/usage/calendar.ts";
import {
  type Amounts,
  activeDaysOf,
  amountsOf,
  breakdownOf,
  profileOf,
  summaryOf,
} from "../../insights/usage/figures.ts";
import { groupedBy, groupsOf } from "../../insights/usage/groups.ts";
import type { UsageRecord } from "../../insights/usage/record.ts";
import { roundedUsd, totalOf } from "../../insights/usage/totals.ts";
import type { Session } from "../../model/session.ts";
import type { Period } from "../../model/time-spec.ts";
import { dayKey } from "../../model/time-spec.ts";
import type { paceOf } from "./pace.ts";

const DEAREST_SESSIONS = 10;
const DEAREST_RUNS = 3;
const BANDS_USD = [0, 0.1, 0.5, 1, 2, 5, 10, 50];

const dearestFirst = (a: Amounts, b: Amounts) =>
  (b.cost_usd ?? 0) - (a.cost_usd ?? 0) || b.total_tokens - a.total_tokens;

/** Uses the period's bounds, up to today. A missing bound is taken from the records. */
function daysOf({ start, end }: Period, records: readonly UsageRecord[], now: number) {
  const active = [...activeDaysOf(records)].sort();
  const first_day = start > 0 ? dayKey(start) : (active[0] ?? null);
  const reached = start > now && Number.isFinite(end) ? end - 1 : Math.min(end - 1, now);
  const closed = (start > 0 || Number.isFinite(end)) && first_day !== null ? [dayKey(reached), first_day] : [];
  const last_day = [...closed, ...active.slice(-1)].sort().at(-1) ?? null;
  return { first_day, last_day, days: first_day && last_day ? daysFrom(first_day, last_day) + 1 : 0 };
}

function slotsOf(records: readonly UsageRecord[], by: "day" | "week") {
  return groupedBy(records, by).map((group) => ({
    day: group.key,
    ...amountsOf(group.records, group.totals),
    models: breakdownOf(group.records, "model").map(({ name, total_tokens, cost_usd }) => ({
      name,
      total_tokens,
      cost_usd,
    })),
  }));
}

function costsOf(records: readonly UsageRecord[], sessionOf: (record: UsageRecord) => Session) {
  const rows = groupsOf(records, sessionOf).map(({ key: { id, agent, title }, records: own, totals }) => ({
    id,
    agent,
    title,
    project: own[0]?.project ?? "",
    last_day: dayKey(own.reduce((latest, { at }) => Math.max(latest, at), Number.NEGATIVE_INFINITY)),
    ...amountsOf(own, totals),
  }));
  return rows.sort(dearestFirst);
}

function spreadOf(sessions: readonly Amounts[]) {
  const costs = sessions.flatMap(({ cost_usd }) => cost_usd ?? []).sort((a, b) => a - b);
  if (costs.length === 0) return null;
  const reaching = (percent: number) => costs[Math.ceil((costs.length * percent) / 100) - 1] ?? 0;
  const bands = BANDS_USD.map((from_usd, i) => {
    const to_usd = BANDS_USD[i + 1] ?? null;
    return {
      from_usd,
      to_usd,
      sessions: costs.filter((usd) => usd >= from_usd && (to_usd === null || usd < to_usd)).length,
    };
  });
  return { median_usd: reaching(50), p90_usd: reaching(90), max_usd: reaching(100), bands };
}

function subagentsOf(records: readonly UsageRecord[], wholeCost: number) {
  const own = records.filter(({ subagent }) => subagent);
  const runsIn = (some: readonly UsageRecord[]) => costsOf(some, ({ subagent, session }) => subagent ?? session);
  const amounts = amountsOf(own);
  const runs = runsIn(own);
  return {
    ...amounts,
    runs: runs.length,
    cost_share: amounts.cost_usd !== null && wholeCost > 0 ? amounts.cost_usd / wholeCost : null,
    by_type: groupedBy(own, "subagent").map((group) => ({
      name: group.key,
      runs: runsIn(group.records).length,
      ...amountsOf(group.records, group.totals),
    })),
    dearest: runs.slice(0, DEAREST_RUNS),
  };
}

export type Subject = Readonly<{
  /** The filters, in words. */
  scope: string;
  period: Period;
  records: readonly UsageRecord[];
  pace: ReturnType<typeof paceOf>;
  sessionsWithoutUsage: number;
}>;

export function reportOf({ scope, period, records, pace, sessionsWithoutUsage }: Subject, now: number) {
  const { input, cacheRead, cacheWrite, savedUsd, costUsd } = totalOf(records);
  const sent = input + cacheRead + cacheWrite;
  const sessions = costsOf(records, ({ session }) => session);
  return {
    generated_at: new Date(now),
    time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone ?? "local",
    scope,
    period: daysOf(period, records, now),
    summary: summaryOf(records, now),
    sessions_without_usage: sessionsWithoutUsage,
    pace,
    cache: { hit_rate: sent > 0 ? cacheRead / sent : null, saved_usd: roundedUsd(savedUsd) },
    by_model: breakdownOf(records, "model"),
    by_project: breakdownOf(records, "project"),
    by_agent: breakdownOf(records, "agent"),
    by_provider: breakdownOf(records, "provider"),
    daily: slotsOf(records, "day"),
    weekly: slotsOf(records, "week"),
    sessions: { spread: spreadOf(sessions), dearest: sessions.slice(0, DEAREST_SESSIONS) },
    subagents: subagentsOf(records, costUsd),
    ...profileOf(records),
  };
}

export type Report = ReturnType<typeof reportOf>;
export type Slot = Report["daily"][number];
export type SessionCost = Report["sessions"]["dearest"][number];
