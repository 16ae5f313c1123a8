/** The figures of a usage report, as its JSON has them. */

import { isGiven, toFlag } from "../../command/options.ts";
import type { Host } from "../../config/host.ts";
import { getScopeFolder } from "../../history/scope.ts";
import { USAGE_SCOPE } from "../../history/usage-period.ts";
import { readUsageInScope } from "../../history/usage-records.ts";
import { countDaysBetween } from "../../insights/usage/calendar.ts";
import {
  type Amounts,
  computeActivityProfile,
  computeAmounts,
  computeBreakdown,
  listActiveDays,
  summarizeUsage,
} from "../../insights/usage/figures.ts";
import { groupUsage, groupUsageByKey } from "../../insights/usage/groups.ts";
import type { UsageRecord } from "../../insights/usage/record.ts";
import { roundUsd, sumUsageRecords } from "../../insights/usage/totals.ts";
import { shortenPath } from "../../model/paths.ts";
import type { Session } from "../../model/session.ts";
import { type Period, toDayKey } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { findActiveSessions, maskUsageNames } from "./figures.ts";
import type { ReportValues } from "./options.ts";
import { computePace } from "./pace.ts";

const TOP_SESSIONS = 10;
const TOP_RUNS = 3;
const BANDS_USD = [0, 0.1, 0.5, 1, 2, 5, 10, 50];

const compareByCost = (a: Amounts, b: Amounts) =>
  (b.cost_usd ?? 0) - (a.cost_usd ?? 0) || b.total_tokens - a.total_tokens;

/** Uses the period's bounds, up to today. A missing bound is taken from the records. */
function getPeriodDays({ start, end }: Period, records: readonly UsageRecord[], now: number) {
  const active = [...listActiveDays(records)].sort();
  const first_day = start > 0 ? toDayKey(start) : (active[0] ?? null);
  const reached = start > now && Number.isFinite(end) ? end - 1 : Math.min(end - 1, now);
  const closed = (start > 0 || Number.isFinite(end)) && first_day !== null ? [toDayKey(reached), first_day] : [];
  const last_day = [...closed, ...active.slice(-1)].sort().at(-1) ?? null;
  return { first_day, last_day, days: first_day && last_day ? countDaysBetween(first_day, last_day) + 1 : 0 };
}

function buildSlots(records: readonly UsageRecord[], by: "day" | "week") {
  return groupUsage(records, by).map((group) => ({
    day: group.key,
    ...computeAmounts(group.records, group.totals),
    models: computeBreakdown(group.records, "model").map(({ name, total_tokens, cost_usd }) => ({
      name,
      total_tokens,
      cost_usd,
    })),
  }));
}

function listSessionCosts(records: readonly UsageRecord[], getSession: (record: UsageRecord) => Session) {
  const rows = groupUsageByKey(records, getSession).map(({ key: { id, agent, title }, records: own, totals }) => ({
    id,
    agent,
    title,
    project: own[0]?.project ?? "",
    last_day: toDayKey(own.reduce((latest, { at }) => Math.max(latest, at), Number.NEGATIVE_INFINITY)),
    ...computeAmounts(own, totals),
  }));
  return rows.sort(compareByCost);
}

function computeSpread(sessions: readonly Amounts[]) {
  const costs = sessions.flatMap(({ cost_usd }) => cost_usd ?? []).sort((a, b) => a - b);
  if (costs.length === 0) return null;
  const getPercentile = (percent: number) => costs[Math.ceil((costs.length * percent) / 100) - 1] ?? 0;
  const bands = BANDS_USD.map((from_usd, i) => {
    const to_usd = BANDS_USD[i + 1] ?? null;
    const inBand = costs.filter((usd) => usd >= from_usd && (to_usd === null || usd < to_usd));
    return { from_usd, to_usd, sessions: inBand.length };
  });
  return { median_usd: getPercentile(50), p90_usd: getPercentile(90), max_usd: getPercentile(100), bands };
}

function summarizeSubagents(records: readonly UsageRecord[], wholeCost: number) {
  const own = records.filter(({ subagent }) => subagent);
  const listRuns = (some: readonly UsageRecord[]) =>
    listSessionCosts(some, ({ subagent, session }) => subagent ?? session);
  const amounts = computeAmounts(own);
  const runs = listRuns(own);
  return {
    ...amounts,
    runs: runs.length,
    cost_share: amounts.cost_usd !== null && wholeCost > 0 ? amounts.cost_usd / wholeCost : null,
    by_type: groupUsage(own, "subagent").map((group) => ({
      name: group.key,
      runs: listRuns(group.records).length,
      ...computeAmounts(group.records, group.totals),
    })),
    dearest: runs.slice(0, TOP_RUNS),
  };
}

const PLACES = ["all", "dir", "here"];

function describeFilters(values: ReportValues, host: Host): string {
  const folder = getScopeFolder({ ...values, here: false }, host);
  const place =
    folder === null
      ? "Every folder"
      : `${values.here ? "The repository of" : "The folder"} ${shortenPath(folder, host.home)}`;
  const filters = Object.entries(values)
    .filter(([name, value]) => name in USAGE_SCOPE && !PLACES.includes(name) && isGiven(value))
    .map(([name, value]) => (value === true ? toFlag(name) : `${toFlag(name)} ${value}`));
  return [place, ...filters].join(" · ");
}

export function buildUsageReport(values: ReportValues, history: History, now: number) {
  const usage = readUsageInScope(values, history, now);
  const records = maskUsageNames(usage.records, history);
  const getRecords = (period: Period) =>
    maskUsageNames(readUsageInScope(values, history, now, period).records, history);
  const { input, cacheRead, cacheWrite, savedUsd, costUsd } = sumUsageRecords(records);
  const sent = input + cacheRead + cacheWrite;
  const sessions = listSessionCosts(records, ({ session }) => session);
  return {
    generated_at: new Date(now),
    time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone ?? "local",
    scope: history.mask(describeFilters(values, history.context.host)),
    period: getPeriodDays(usage.period, records, now),
    summary: summarizeUsage(records, now),
    sessions_without_usage: findActiveSessions(usage, history).silent.length,
    // With a limit, only the newest sessions are read, so the earlier interval would be incomplete.
    pace: values.limit ? null : computePace(usage.period, now, getRecords),
    cache: { hit_rate: sent > 0 ? cacheRead / sent : null, saved_usd: roundUsd(savedUsd) },
    by_model: computeBreakdown(records, "model"),
    by_project: computeBreakdown(records, "project"),
    by_agent: computeBreakdown(records, "agent"),
    by_provider: computeBreakdown(records, "provider"),
    daily: buildSlots(records, "day"),
    weekly: buildSlots(records, "week"),
    sessions: { spread: computeSpread(sessions), dearest: sessions.slice(0, TOP_SESSIONS) },
    subagents: summarizeSubagents(records, costUsd),
    ...computeActivityProfile(records),
  };
}

export type UsageReport = ReturnType<typeof buildUsageReport>;
export type UsageSlot = UsageReport["daily"][number];
export type SessionCost = UsageReport["sessions"]["dearest"][number];
