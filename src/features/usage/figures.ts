/** Computes the data of `ah stats`, and the parts of it that the pages share. */

import type { Row } from "../../command/result.ts";
import type { UsageInScope } from "../../history/usage-records.ts";
import { type Grouping, groupUsage } from "../../insights/usage/groups.ts";
import type { UsageRecord } from "../../insights/usage/record.ts";
import { getKnownCost, roundUsd, sumUsageRecords, type UsageTotals } from "../../insights/usage/totals.ts";
import type { History } from "../../search/history.ts";
import { countToolCalls, listActiveSources, listTopFiles } from "../../store/usage.ts";

const TOP = 8;

export function toStatsAmounts(totals: UsageTotals) {
  return {
    input_tokens: totals.input,
    output_tokens: totals.output,
    cache_read_tokens: totals.cacheRead,
    cache_write_tokens: totals.cacheWrite,
    cost_usd: getKnownCost(totals),
    ...totals.caveats,
  };
}

export type StatsAmounts = ReturnType<typeof toStatsAmounts>;

export function buildUsageRows({ records }: UsageInScope, by: Grouping): Row[] {
  return groupUsage(records, by).map(({ key, records: own, totals }): Row => {
    const [first] = own;
    if (by !== "session" || !first)
      return { [by]: key, sessions: new Set(own.map(({ session }) => session)).size, ...toStatsAmounts(totals) };
    const { id, agent, title, path } = first.session;
    const subagents = new Set(own.flatMap(({ subagent }) => subagent ?? [])).size;
    return { session: id, id, agent, project: first.project, title, path, subagents, ...toStatsAmounts(totals) };
  });
}

/** The sessions with a prompt, a call or a response in the period. `silent` are those that record no usage. */
export function findActiveSessions({ period, trees, records }: UsageInScope, { index }: History) {
  const sources = trees.flatMap(({ members }) => members.map(({ row }) => row));
  const using = new Set(records.map(({ session, subagent }) => (subagent ?? session).row));
  const bounded = Number.isFinite(period.start) || Number.isFinite(period.end);
  const active = new Set(bounded ? [...listActiveSources(index, sources, period), ...using] : sources);
  const counted = trees.filter(({ members }) => members.some(({ row }) => active.has(row)));
  const silent = counted.filter(({ members }) =>
    members.every((member) => !using.has(member.row) && member.inputTokens === null && member.outputTokens === null),
  );
  return { sources, active, counted, silent };
}

/** With `whole`, every tool and file is listed. */
export function summarizeStats(usage: UsageInScope, history: History, whole = false) {
  const most = whole ? Number.MAX_SAFE_INTEGER : TOP;
  const { period, records } = usage;
  const { index } = history;
  const { sources, active, counted, silent } = findActiveSessions(usage, history);
  const tools = countToolCalls(index, sources, period).map(([tool, calls, errors]) => ({ tool, calls, errors }));
  const calls = tools.reduce((sum, tool) => sum + tool.calls, 0);
  const errors = tools.reduce((sum, tool) => sum + tool.errors, 0);
  const totals = sumUsageRecords(records);
  const toDate = (at: number) => (Number.isFinite(at) ? new Date(at) : null);
  return {
    start_at: toDate(period.start),
    end_at: toDate(period.end),
    sessions: counted.length,
    subagents: counted.flatMap(({ members }) => members.slice(1)).filter(({ row }) => active.has(row)).length,
    sessions_without_usage: silent.length,
    ...toStatsAmounts(totals),
    cache_saved_usd: roundUsd(totals.savedUsd),
    tool_calls: calls,
    tool_errors: errors,
    error_rate: calls > 0 ? errors / calls : null,
    models: groupUsage(records, "model").map((group) => ({ model: group.key, ...toStatsAmounts(group.totals) })),
    top_tools: tools.slice(0, most),
    top_files: listTopFiles(index, sources, period, most).map(([path, named, reads, edits]) => ({
      file: history.mask(path),
      calls: named,
      reads,
      edits,
    })),
  };
}

export type StatsSummary = ReturnType<typeof summarizeStats>;

/** A masked history masks only the titles. These names come straight from the index tables. */
export function maskUsageNames(records: readonly UsageRecord[], history: History): UsageRecord[] {
  return records.map((record) => ({
    ...record,
    project: history.maskName(record.project),
    model: record.model && history.maskName(record.model),
    subagentType: record.subagentType && history.maskName(record.subagentType),
  }));
}
