/** Renders the output of `ah stats` for a terminal. */

import {
  explainCaveats,
  formatCompactCount,
  formatCostWithCaveats,
  formatUsd,
  markTokens,
} from "../../insights/usage/format.ts";
import { mergeCaveats } from "../../insights/usage/totals.ts";
import { formatNumber, pluralize } from "../../model/amounts.ts";
import { type Line, toBold, toDim, toSpan } from "../../model/line.ts";
import { shortenPath } from "../../model/paths.ts";
import { formatLocalTime } from "../../model/time-spec.ts";
import { renderBarChart } from "./chart.ts";
import type { StatsAmounts, StatsSummary } from "./figures.ts";

const WIDTH = 80;
const LONGEST_PATH = 52;
const COUNTS = ["input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"] as const;

const formatCostCell = (amounts: StatsAmounts) => formatCostWithCaveats(amounts.cost_usd, amounts);

/** Agents that under-report differ in which count is too low, so both input and output are marked. */
function formatCount(amounts: StatsAmounts, name: (typeof COUNTS)[number], format: (count: number) => string): string {
  return name.startsWith("cache") ? format(amounts[name]) : markTokens(format(amounts[name]), amounts);
}

type LabelledAmounts = StatsAmounts & { label: string };

export function renderUsageChart(title: string, rows: readonly LabelledAmounts[], width: number): Line[] {
  const formatCells = (row: StatsAmounts) => [
    ...COUNTS.map((name) => formatCount(row, name, formatCompactCount)),
    formatCostCell(row),
  ];
  const sum = (name: (typeof COUNTS)[number] | "cost_usd") => rows.reduce((all, row) => all + (row[name] ?? 0), 0);
  const priced = rows.some((row) => row.cost_usd !== null);
  const getBarSize = (row: StatsAmounts) =>
    priced ? (row.cost_usd ?? 0) : COUNTS.reduce((all, name) => all + row[name], 0);
  const total = formatCells({
    input_tokens: sum("input_tokens"),
    output_tokens: sum("output_tokens"),
    cache_read_tokens: sum("cache_read_tokens"),
    cache_write_tokens: sum("cache_write_tokens"),
    cost_usd: priced ? sum("cost_usd") : null,
    ...mergeCaveats(rows),
  });
  const body = rows.map((row) => ({ label: row.label, cells: formatCells(row), size: getBarSize(row) }));
  const last = rows.length > 1 ? [{ label: "total", cells: total, bold: true }] : [];
  return renderBarChart([title, "in", "out", "cache rd", "cache wr", "cost"], [...body, ...last], width);
}

function formatPeriod({ start_at, end_at }: StatsSummary): string {
  const formatDate = (date: Date) => formatLocalTime(date).replace(/ 00:00$| 23:59$/, "");
  const [from, to] = [start_at && formatDate(start_at), end_at && formatDate(new Date(end_at.getTime() - 1))];
  return from && to ? `${from} to ${to}` : from ? `since ${from}` : to ? `until ${to}` : "all time";
}

/** Drops leading folders until the path fits. */
function shortenPathStart(path: string): string {
  const from = path.length > LONGEST_PATH ? path.indexOf("/", path.length - LONGEST_PATH + 3) : -1;
  return from > 0 ? `...${path.slice(from)}` : path;
}

function renderFact(label: string, text: string, remark: string | false = false): Line {
  const after = remark ? [toDim(`  ${remark}`)] : [];
  return [toDim(label.padEnd(12)), toBold(text), ...after];
}

export function renderStatsSummary(summary: StatsSummary, where: string, home: string): Line[] {
  const { subagents, cache_saved_usd: saved, error_rate: rate, sessions_without_usage: silent } = summary;
  const tokens = ["Input", "Output", "Cache read", "Cache write"].map((label, i) =>
    renderFact(label, formatCount(summary, COUNTS[i] ?? "input_tokens", formatNumber), "tokens"),
  );
  const models = summary.models.map((row) => ({ ...row, label: row.model }));
  const tools = summary.top_tools.map(({ tool, calls, errors }) => ({
    label: tool,
    cells: [calls, errors].map(formatNumber),
    size: calls,
  }));
  const files = summary.top_files.map(({ file, calls, reads, edits }) => ({
    label: shortenPathStart(shortenPath(file, home)),
    cells: [calls, reads, edits].map(formatNumber),
    size: calls,
  }));
  const remarks = [...explainCaveats(summary)];
  if (silent > 0)
    remarks.push(`The tokens and the cost leave out ${pluralize(silent, "session")} with no recorded usage.`);
  const estimate =
    summary.cost_usd !== null && `estimated${saved >= 0.01 ? `; the cache saved ${formatUsd(saved)}` : ""}`;
  const failures = rate !== null && `${formatNumber(summary.tool_errors)} failed (${(100 * rate).toFixed(1)}%)`;
  const sections = [
    models.length > 0 ? renderUsageChart("model", models, WIDTH) : [],
    tools.length > 0 ? renderBarChart(["tool", "calls", "failed"], tools, WIDTH) : [],
    files.length > 0 ? renderBarChart(["file", "calls", "reads", "edits"], files, WIDTH) : [],
    remarks.map((text) => [toSpan(text, { color: "yellow" })]),
  ];
  return [
    renderFact("Period", formatPeriod(summary), where),
    renderFact("Sessions", formatNumber(summary.sessions), subagents > 0 && `and ${pluralize(subagents, "subagent")}`),
    ...(models.length > 0 ? tokens : []),
    renderFact("Cost", formatCostCell(summary), estimate),
    renderFact("Tool calls", formatNumber(summary.tool_calls), failures),
    ...sections.flatMap((lines) => (lines.length > 0 ? [[], ...lines] : [])),
  ];
}
