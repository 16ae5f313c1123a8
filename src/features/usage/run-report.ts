import type { CommandContext } from "../../command/command-context.ts";
import { deliverPage } from "../../command/deliver-page.ts";
import { isGiven, toFlag } from "../../command/options.ts";
import type { Document } from "../../command/result.ts";
import type { Host } from "../../config/host.ts";
import { getScopeFolder, suggestAllFolders } from "../../history/scope.ts";
import { USAGE_SCOPE } from "../../history/usage-period.ts";
import { readUsageInScope } from "../../history/usage-records.ts";
import type { UsageRecord } from "../../insights/usage/record.ts";
import { shortenPath } from "../../model/paths.ts";
import type { Period } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { findActiveSessions } from "./figures.ts";
import type { ReportValues } from "./options.ts";
import { computePace } from "./pace.ts";
import { renderReportPage } from "./page/page.ts";
import { buildUsageReport } from "./report-data.ts";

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

/** A masked history masks only the titles. These names come straight from the index tables. */
export function maskUsageNames(records: readonly UsageRecord[], history: History): UsageRecord[] {
  return records.map((record) => ({
    ...record,
    project: history.maskName(record.project),
    model: record.model && history.maskName(record.model),
    subagentType: record.subagentType && history.maskName(record.subagentType),
  }));
}

export async function runReport(values: ReportValues, run: CommandContext): Promise<Document> {
  const { now, context } = run;
  const history = await run.history({ masked: true });
  const usage = readUsageInScope(values, history, now);
  const getRecords = (period: Period) =>
    maskUsageNames(readUsageInScope(values, history, now, period).records, history);
  const subject = {
    scope: history.mask(describeFilters(values, context.host)),
    period: usage.period,
    records: maskUsageNames(usage.records, history),
    // With a limit, only the newest sessions are read, so the earlier interval would be incomplete.
    pace: values.limit ? null : computePace(usage.period, now, getRecords),
    sessionsWithoutUsage: findActiveSessions(usage, history).silent.length,
  };
  const data = buildUsageReport(subject, now);
  if (usage.records.length === 0) run.note(`No usage found.${suggestAllFolders(values, context.host)}`);
  return deliverPage(data, renderReportPage, "report.html", values.out, run);
}
