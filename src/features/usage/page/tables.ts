/** The report's breakdowns by model, project, agent, provider and session. */

import type { Amounts, Named } from "../../../insights/usage/figures.ts";
import { compact, dollars } from "../../../insights/usage/words.ts";
import { shorten } from "../../../model/safe-text.ts";
import { columnChart, meter } from "../../../pages/charts.ts";
import { longDate, percent, whole } from "../../../pages/formats.ts";
import { type Html, html } from "../../../pages/html.ts";
import type { Report, SessionCost } from "../report-data.ts";
import { card, costText, type Field, figures, formatDollars, formatTokens, table } from "./parts.ts";

const MOST_ROWS = 8;

const AMOUNTS: readonly Field<Amounts>[] = [
  { name: "Tokens", counts: "Input, output and cache together", cell: formatTokens },
  { name: "Cost", counts: "Recorded, or estimated at API prices", cell: costText },
];

export function breakdownCards(report: Report): Html[] {
  const { summary } = report;
  const measure = summary.cost_usd ? "cost_usd" : "total_tokens";
  const share = (row: Named) => (row[measure] ?? 0) / (summary[measure] || 1);
  const whose = measure === "cost_usd" ? "the cost" : "all tokens";
  const breakdown = (kind: string, about: string, rows: readonly Named[]) => {
    const fields: Field<Named>[] = [
      { name: "Name", cell: (row) => [row.name, meter([share(row)], 4)] },
      {
        name: "Share",
        counts: `Of ${whose}`,
        minor: true,
        cell: (row) => (row[measure] === null ? "" : percent(share(row))),
      },
      { name: "Sessions", counts: "A session can be in several rows", minor: true, cell: (row) => whole(row.sessions) },
      ...AMOUNTS,
    ];
    const rest = rows.slice(MOST_ROWS);
    const more =
      rest.length > 0 && html`<details><summary>${whole(rest.length)} more</summary>${table(fields, rest)}</details>`;
    return card(`by-${kind}`, `By ${kind}`, `${about} Bars show the share of ${whose}.`, [
      table(fields, rows.slice(0, MOST_ROWS)),
      more,
    ]);
  };
  return [
    breakdown("model", "The model that answered.", report.by_model),
    breakdown("project", "The session's repository or folder.", report.by_project),
    breakdown("agent", "The program that ran the session.", report.by_agent),
    breakdown("provider", "The company that provides the model.", report.by_provider),
  ];
}

function sessionTable(name: string, rows: readonly SessionCost[]): Html {
  const cell = ({ title, agent, project, id, last_day }: SessionCost) =>
    html`${shorten(title, 100) || "Untitled"}<small>${[agent, project, longDate(last_day)].filter(Boolean).join(" · ")}<span class="minor"> · ${id}</span></small>`;
  return table<SessionCost>([{ name, cell }, ...AMOUNTS], rows);
}

export function sessionCards({ summary, sessions, subagents }: Report): Html[] {
  const { spread } = sessions;
  const columns = spread?.bands.map(({ from_usd, to_usd, sessions: count }) => ({
    label: to_usd === null ? `$${from_usd}+` : `<${to_usd < 1 ? `${to_usd * 100}¢` : `$${to_usd}`}`,
    tip: `${dollars(from_usd)} ${to_usd === null ? "or more" : `to under ${dollars(to_usd)}`}\nSessions: ${whole(count)}`,
    values: [count],
  }));
  const spreadBody = spread && [
    figures([
      ["Median", formatDollars(spread.median_usd, summary), "Half cost this or less"],
      ["90th percentile", formatDollars(spread.p90_usd, summary), "Nine in ten cost this or less"],
      ["Highest", formatDollars(spread.max_usd, sessions.dearest[0] ?? summary), "The most expensive session"],
    ]),
    columnChart({ name: "Sessions by cost", columns: columns ?? [], tick: compact, height: 190 }),
  ];
  const subagentBody = subagents.runs > 0 && [
    figures([
      [
        "Subagent cost",
        costText(subagents),
        subagents.cost_share === null ? "Of all subagents" : `${percent(subagents.cost_share)} of the whole cost`,
      ],
      ["Runs", whole(subagents.runs), "Subagents with usage"],
      subagents.cost_usd !== null && [
        "Per run",
        formatDollars(subagents.cost_usd / subagents.runs, subagents),
        "Their mean cost",
      ],
    ]),
    table<Report["subagents"]["by_type"][number]>(
      [
        { name: "Type", cell: (row) => row.name },
        { name: "Runs", counts: "Subagents of this type", cell: (row) => whole(row.runs) },
        ...AMOUNTS,
      ],
      subagents.by_type,
    ),
    sessionTable("Most expensive runs", subagents.dearest),
  ];
  const delegated = subagentBody
    ? "Work that sessions handed to subagents. Every other total includes it."
    : "No subagent recorded usage in this period.";
  const both = Boolean(spreadBody && subagentBody);
  return [
    card(
      "dearest",
      "Most expensive sessions",
      "What each spent in the period, with its subagents.",
      sessionTable("Session", sessions.dearest),
      true,
    ),
    ...(spread
      ? [
          card(
            "spread",
            "What a session costs",
            "How many sessions fall in each band. Those with no price are left out.",
            spreadBody,
            !both,
          ),
        ]
      : []),
    card("subagents", "Subagents", delegated, subagentBody, !both),
  ];
}
