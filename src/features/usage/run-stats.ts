import type { CommandContext } from "../../command/command-context.ts";
import type { Values } from "../../command/options.ts";
import type { Result } from "../../command/result.ts";
import { getScopeFolder, suggestAllFolders } from "../../history/scope.ts";
import { parseUsagePeriod } from "../../history/usage-period.ts";
import { readUsageInScope } from "../../history/usage-records.ts";
import { explainCaveats } from "../../insights/usage/format.ts";
import { GROUPINGS } from "../../insights/usage/groups.ts";
import { sumUsageRecords } from "../../insights/usage/totals.ts";
import { shortenPath } from "../../model/paths.ts";
import { buildUsageRows, summarizeStats } from "./figures.ts";
import { renderStatsSummary } from "./lines.ts";
import type { STATS_OPTIONS } from "./options.ts";
import { buildWindowRows } from "./windows.ts";

const AMOUNTS = ["input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "cost_usd"];

export async function runStats(values: Values<typeof STATS_OPTIONS>, run: CommandContext): Promise<Result> {
  const isByWindow = values.by === "window";
  const period = { ...parseUsagePeriod(values, run.now), splitsAtResets: isByWindow };
  const history = await run.history();
  const { host } = history.context;
  const usage = history.index.withSnapshot(() => readUsageInScope(values, history, run.now, period));
  const folder = getScopeFolder(values, host);
  const named = values.session === undefined ? undefined : usage.trees[0]?.session;
  const advice = named ? "" : suggestAllFolders(values, host);
  const by = GROUPINGS.find((name) => name === values.by);
  if (!by && !isByWindow) {
    const data = summarizeStats(usage, history, named !== undefined);
    if (data.sessions === 0) run.note(`No sessions found.${advice}`);
    const place = folder === null ? (values.here ? "this repository" : "every folder") : shortenPath(folder, host.home);
    const where = named ? `session ${named.agent}:${named.id}` : place;
    const lines = data.sessions > 0 ? renderStatsSummary(data, `in ${where}`, host.home) : [];
    return { type: "document", data, lines };
  }
  const { caveats } = sumUsageRecords(usage.records);
  for (const note of explainCaveats(caveats)) run.note(note);
  if (usage.records.length === 0) run.note(`No usage found.${advice}`);
  if (!by)
    return {
      type: "rows",
      layout: "usage",
      columns: ["window", "agent", "used_percent", "sessions", ...AMOUNTS],
      named: [...Object.keys(caveats), "start_at", "end_at"],
      rows: buildWindowRows(usage.records, history.index),
    };
  return {
    type: "rows",
    layout: "usage",
    columns: by === "session" ? [by, "agent", "project", "title", ...AMOUNTS] : [by, "sessions", ...AMOUNTS],
    named: [...Object.keys(caveats), ...(by === "session" ? ["subagents", "id", "path"] : [])],
    rows: buildUsageRows(usage, by),
  };
}
