import type { Run } from "../../command/declare.ts";
import type { Values } from "../../command/options.ts";
import type { Result } from "../../command/result.ts";
import { folderOfScope, wideningAdvice } from "../../history/scope.ts";
import { usagePeriod } from "../../history/usage-period.ts";
import { usageIn } from "../../history/usage-records.ts";
import { GROUPINGS } from "../../insights/usage/groups.ts";
import { totalOf } from "../../insights/usage/totals.ts";
import { explainCaveats } from "../../insights/usage/words.ts";
import { shortPath } from "../../model/paths.ts";
import { groupRows, summaryOf } from "./figures.ts";
import { summaryLines } from "./lines.ts";
import type { STATS_OPTIONS } from "./options.ts";

const AMOUNTS = ["input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "cost_usd"];

export async function runStats(values: Values<typeof STATS_OPTIONS>, run: Run): Promise<Result> {
  const period = usagePeriod(values, run.now);
  const history = await run.history();
  const { host } = history.context;
  const usage = history.index.snapshot(() => usageIn(values, history, run.now, period));
  const folder = folderOfScope(values, host);
  const named = values.session === undefined ? undefined : usage.families[0]?.session;
  const advice = named ? "" : wideningAdvice(values, host);
  const by = GROUPINGS.find((name) => name === values.by);
  if (!by) {
    const data = summaryOf(usage, history, named !== undefined);
    if (data.sessions === 0) run.note(`No sessions found.${advice}`);
    const place = folder === null ? (values.here ? "this repository" : "every folder") : shortPath(folder, host.home);
    const where = named ? `session ${named.agent}:${named.id}` : place;
    return { type: "document", data, lines: data.sessions > 0 ? summaryLines(data, `in ${where}`, host.home) : [] };
  }
  const { caveats } = totalOf(usage.records);
  for (const note of explainCaveats(caveats)) run.note(note);
  if (usage.records.length === 0) run.note(`No usage found.${advice}`);
  return {
    type: "rows",
    look: "usage",
    columns: by === "session" ? [by, "agent", "project", "title", ...AMOUNTS] : [by, "sessions", ...AMOUNTS],
    named: [...Object.keys(caveats), ...(by === "session" ? ["subagents", "id", "path"] : [])],
    rows: groupRows(usage, by),
  };
}
