/** Renders the output of `ah stats` for a terminal. */
import { mergeCaveats } from "../../insights/usage/totals.ts";
import { compact, costText, dollars, explainCaveats, markTokens } from "../../insights/usage/words.ts";
import { counted, grouped } from "../../model/amounts.ts";
import { bold, dim, type Line, span } from "../../model/line.ts";
import { shortPath } from "../../model/paths.ts";
import { localTime } from "../../model/time-spec.ts";
import { chart } from "./chart.ts";
import type { Amounts, Summary } from "./figures.ts";

const WIDTH = 80;
const LONGEST_PATH = 52;
const COUNTS = ["input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"] as const;

const costOf = (amounts: Amounts) => costText(amounts.cost_usd, amounts);

/** Agents that under-report differ in which count is too low, so both input and output are marked. */
function formatCount(amounts: Amounts, name: (typeof COUNTS)[number], format: (count: number) => string): string {
  return name.startsWith("cache") ? format(amounts[name]) : markTokens(format(amounts[name]), amounts);
}

export function usageChart(title: string, rows: readonly (Amounts & { label: string })[], width: number): Line[] {
  const cellsOf = (row: Amounts) => [...COUNTS.map((name) => formatCount(row, name, compact)), costOf(row)];
  const sum = (name: (typeof COUNTS)[number] | "cost_usd") => rows.reduce((all, row) => all + (row[name] ?? 0), 0);
  const priced = rows.some((row) => row.cost_usd !== null);
  const sizeOf = (row: Amounts) => (priced ? (row.cost_usd ?? 0) : COUNTS.reduce((all, name) => all + row[name], 0));
  const total = cellsOf({
    input_tokens: sum("input_tokens"),
    output_tokens: sum("output_tokens"),
    cache_read_tokens: sum("cache_read_tokens"),
    cache_write_tokens: sum("cache_write_tokens"),
    cost_usd: priced ? sum("cost_usd") : null,
    ...mergeCaveats(rows),
  });
  const body = rows.map((row) => ({ label: row.label, cells: cellsOf(row), size: sizeOf(row) }));
  const last = rows.length > 1 ? [{ label: "total", cells: total, bold: true }] : [];
  return chart([title, "in", "out", "cache rd", "cache wr", "cost"], [...body, ...last], width);
}

function periodText({ start_at, end_at }: Summary): string {
  const said = (date: Date) => localTime(date).replace(/ 00:00$| 23:59$/, "");
  const [from, to] = [start_at && said(start_at), end_at && said(new Date(end_at.getTime() - 1))];
  return from && to ? `${from} to ${to}` : from ? `since ${from}` : to ? `until ${to}` : "all time";
}

/** Drops leading folders until the path fits. */
function pathEnd(path: string): string {
  const from = path.length > LONGEST_PATH ? path.indexOf("/", path.length - LONGEST_PATH + 3) : -1;
  return from > 0 ? `...${path.slice(from)}` : path;
}

function fact(label: string, text: string, remark: string | false = false): Line {
  const after = remark ? [dim(`  ${remark}`)] : [];
  return [dim(label.padEnd(12)), bold(text), ...after];
}

export function summaryLines(summary: Summary, where: string, home: string): Line[] {
  const { subagents, cache_saved_usd: saved, error_rate: rate, sessions_without_usage: silent } = summary;
  const tokens = ["Input", "Output", "Cache read", "Cache write"].map((label, i) =>
    fact(label, formatCount(summary, COUNTS[i] ?? "input_tokens", grouped), "tokens"),
  );
  const models = summary.models.map((row) => ({ ...row, label: row.model }));
  const tools = summary.top_tools.map(({ tool, calls, errors }) => ({
    label: tool,
    cells: [calls, errors].map(grouped),
    size: calls,
  }));
  const files = summary.top_files.map(({ file, calls, reads, edits }) => ({
    label: pathEnd(shortPath(file, home)),
    cells: [calls, reads, edits].map(grouped),
    size: calls,
  }));
  const remarks = [
    ...explainCaveats(summary),
    ...(silent > 0 ? [`The tokens and the cost leave out ${counted(silent, "session")} with no recorded usage.`] : []),
  ];
  const sections = [
    models.length > 0 ? usageChart("model", models, WIDTH) : [],
    tools.length > 0 ? chart(["tool", "calls", "failed"], tools, WIDTH) : [],
    files.length > 0 ? chart(["file", "calls", "reads", "edits"], files, WIDTH) : [],
    remarks.map((text) => [span(text, { color: "yellow" })]),
  ];
  return [
    fact("Period", periodText(summary), where),
    fact("Sessions", grouped(summary.sessions), subagents > 0 && `and ${counted(subagents, "subagent")}`),
    ...(models.length > 0 ? tokens : []),
    fact(
      "Cost",
      costOf(summary),
      summary.cost_usd !== null && `estimated${saved >= 0.01 ? `; the cache saved ${dollars(saved)}` : ""}`,
    ),
    fact(
      "Tool calls",
      grouped(summary.tool_calls),
      rate !== null && `${grouped(summary.tool_errors)} failed (${(100 * rate).toFixed(1)}%)`,
    ),
    ...sections.flatMap((lines) => (lines.length > 0 ? [[], ...lines] : [])),
  ];
}
