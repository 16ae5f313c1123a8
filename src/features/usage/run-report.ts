import type { Run } from "../../command/declare.ts";
import { deliverPage } from "../../command/deliver-page.ts";
import { flagOf, isGiven } from "../../command/options.ts";
import type { Document } from "../../command/result.ts";
import type { Host } from "../../config/host.ts";
import { folderOfScope, wideningAdvice } from "../../history/scope.ts";
import { USAGE_SCOPE } from "../../history/usage-period.ts";
import { usageIn } from "../../history/usage-records.ts";
import type { UsageRecord } from "../../insights/usage/record.ts";
import { shortPath } from "../../model/paths.ts";
import type { Period } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { activityOf } from "./figures.ts";
import type { ReportValues } from "./options.ts";
import { paceOf } from "./pace.ts";
import { reportPage } from "./page/page.ts";
import { reportOf } from "./report-data.ts";

const PLACES = ["all", "dir", "here"];

function scopeWords(values: ReportValues, host: Host): string {
  const folder = folderOfScope({ ...values, here: false }, host);
  const place =
    folder === null
      ? "Every folder"
      : `${values.here ? "The repository of" : "The folder"} ${shortPath(folder, host.home)}`;
  const filters = Object.entries(values)
    .filter(([name, value]) => name in USAGE_SCOPE && !PLACES.includes(name) && isGiven(value))
    .map(([name, value]) => (value === true ? flagOf(name) : `${flagOf(name)} ${value}`));
  return [place, ...filters].join(" · ");
}

/** A masked history masks only the titles. These names come straight from the index tables. */
export function withNamesMasked(records: readonly UsageRecord[], history: History): UsageRecord[] {
  return records.map((record) => ({
    ...record,
    project: history.maskName(record.project),
    model: record.model && history.maskName(record.model),
    subagentType: record.subagentType && history.maskName(record.subagentType),
  }));
}

export async function runReport(values: ReportValues, run: Run): Promise<Document> {
  const { now, context } = run;
  const history = await run.history({ masked: true });
  const usage = usageIn(values, history, now);
  const recordsIn = (period: Period) => withNamesMasked(usageIn(values, history, now, period).records, history);
  const subject = {
    scope: history.mask(scopeWords(values, context.host)),
    period: usage.period,
    records: withNamesMasked(usage.records, history),
    // With a limit, only the newest sessions are read, so the earlier interval would be incomplete.
    pace: values.limit ? null : paceOf(usage.period, now, recordsIn),
    sessionsWithoutUsage: activityOf(usage, history).silent.length,
  };
  const data = reportOf(subject, now);
  if (usage.records.length === 0) run.note(`No usage found.${wideningAdvice(values, context.host)}`);
  return deliverPage(data, reportPage, "report.html", values.out, run);
}
