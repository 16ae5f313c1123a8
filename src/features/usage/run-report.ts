import type { CommandContext } from "../../command/command-context.ts";
import { deliverPage } from "../../command/deliver-page.ts";
import type { Document } from "../../command/result.ts";
import { suggestAllFolders } from "../../history/scope.ts";
import type { ReportValues } from "./options.ts";
import { renderReportPage } from "./page/page.ts";
import { buildUsageReport } from "./report-data.ts";

export async function runReport(values: ReportValues, run: CommandContext): Promise<Document> {
  const { now, context } = run;
  const history = await run.history({ masked: true });
  const data = buildUsageReport(values, history, now);
  if (data.daily.length === 0) run.note(`No usage found.${suggestAllFolders(values, context.host)}`);
  return deliverPage(data, renderReportPage, "report.html", values.out, run);
}
