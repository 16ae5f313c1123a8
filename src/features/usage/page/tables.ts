/** The report's breakdowns by model, project, agent, provider and session. */

import type { Amounts, NamedAmounts } from "../../../insights/usage/figures.ts";
import { formatCompactCount, formatUsd } from "../../../insights/usage/format.ts";
import { shorten } from "../../../model/safe-text.ts";
import { renderColumnChart, renderMeter } from "../../../pages/charts.ts";
import { formatInteger, formatLongDate, formatPercent } from "../../../pages/formats.ts";
import { type Content, type Html, html } from "../../../pages/html.ts";
import type { SessionCost, UsageReport } from "../report-data.ts";
import {
  formatDollars,
  formatReportCost,
  formatTokens,
  renderCard,
  renderFigures,
  renderHtmlTable,
  type TableColumn,
} from "./parts.ts";

const MAX_ROWS = 8;

const AMOUNTS: readonly TableColumn<Amounts>[] = [
  { name: "Tokens", counts: "Input, output and cache together", cell: formatTokens },
  { name: "Cost", counts: "Recorded, or estimated at API prices", cell: formatReportCost },
];

export function renderBreakdownCards(report: UsageReport): Html[] {
  const { summary } = report;
  const measure = summary.cost_usd ? "cost_usd" : "total_tokens";
  const getShare = (row: NamedAmounts) => (row[measure] ?? 0) / (summary[measure] || 1);
  const whose = measure === "cost_usd" ? "the cost" : "all tokens";
  const formatShare = (row: NamedAmounts) => (row[measure] === null ? "" : formatPercent(getShare(row)));
  const formatSessions = (row: NamedAmounts) => formatInteger(row.sessions);
  const fields: TableColumn<NamedAmounts>[] = [
    { name: "Name", cell: (row) => [row.name, renderMeter([getShare(row)], 4)] },
    { name: "Share", counts: `Of ${whose}`, minor: true, cell: formatShare },
    { name: "Sessions", counts: "A session can be in several rows", minor: true, cell: formatSessions },
    ...AMOUNTS,
  ];
  const renderBreakdown = (kind: string, about: string, rows: readonly NamedAmounts[]) => {
    const rest = rows.slice(MAX_ROWS);
    const more =
      rest.length > 0 &&
      html`<details><summary>${formatInteger(rest.length)} more</summary>${renderHtmlTable(fields, rest)}</details>`;
    const first = renderHtmlTable(fields, rows.slice(0, MAX_ROWS));
    return renderCard(`by-${kind}`, `By ${kind}`, `${about} Bars show the share of ${whose}.`, [first, more]);
  };
  return [
    renderBreakdown("model", "The model that answered.", report.by_model),
    renderBreakdown("project", "The session's repository or folder.", report.by_project),
    renderBreakdown("agent", "The program that ran the session.", report.by_agent),
    renderBreakdown("provider", "The company that provides the model.", report.by_provider),
  ];
}

function renderSessionTable(name: string, rows: readonly SessionCost[]): Html {
  const renderCell = ({ title, agent, project, id, last_day }: SessionCost) =>
    html`${shorten(title, 100) || "Untitled"}<small>${[agent, project, formatLongDate(last_day)].filter(Boolean).join(" · ")}<span class="minor"> · ${id}</span></small>`;
  return renderHtmlTable<SessionCost>([{ name, cell: renderCell }, ...AMOUNTS], rows);
}

export function renderSessionCards({ summary, sessions, subagents }: UsageReport): Content {
  const { spread } = sessions;
  const columns = spread?.bands.map(({ from_usd, to_usd, sessions: count }) => ({
    label: to_usd === null ? `$${from_usd}+` : `<${to_usd < 1 ? `${to_usd * 100}¢` : `$${to_usd}`}`,
    tip: `${formatUsd(from_usd)} ${to_usd === null ? "or more" : `to under ${formatUsd(to_usd)}`}\nSessions: ${formatInteger(count)}`,
    values: [count],
  }));
  const spreadBody = spread && [
    renderFigures([
      ["Median", formatDollars(spread.median_usd, summary), "Half cost this or less"],
      ["90th percentile", formatDollars(spread.p90_usd, summary), "Nine in ten cost this or less"],
      ["Highest", formatDollars(spread.max_usd, sessions.dearest[0] ?? summary), "The most expensive session"],
    ]),
    renderColumnChart({ name: "Sessions by cost", columns: columns ?? [], tick: formatCompactCount, height: 190 }),
  ];
  const { runs, cost_usd: cost, cost_share: share } = subagents;
  const portion = share === null ? "Of all subagents" : `${formatPercent(share)} of the whole cost`;
  const subagentBody = runs > 0 && [
    renderFigures([
      ["Subagent cost", formatReportCost(subagents), portion],
      ["Runs", formatInteger(runs), "Subagents with usage"],
      cost !== null && ["Per run", formatDollars(cost / runs, subagents), "Their mean cost"],
    ]),
    renderHtmlTable<UsageReport["subagents"]["by_type"][number]>(
      [
        { name: "Type", cell: (row) => row.name },
        { name: "Runs", counts: "Subagents of this type", cell: (row) => formatInteger(row.runs) },
        ...AMOUNTS,
      ],
      subagents.by_type,
    ),
    renderSessionTable("Most expensive runs", subagents.dearest),
  ];
  const delegated = subagentBody
    ? "Work that sessions handed to subagents. Every other total includes it."
    : "No subagent recorded usage in this period.";
  const wide = !(spreadBody && subagentBody);
  const dearest = renderSessionTable("Session", sessions.dearest);
  const bands = "How many sessions fall in each band. Those with no price are left out.";
  return [
    renderCard(
      "dearest",
      "Most expensive sessions",
      "What each spent in the period, with its subagents.",
      dearest,
      true,
    ),
    spread && renderCard("spread", "What a session costs", bands, spreadBody, wide),
    renderCard("subagents", "Subagents", delegated, subagentBody, wide),
  ];
}
