import { explainCaveats } from "../../../insights/usage/format.ts";
import { pluralize } from "../../../model/amounts.ts";
import { formatLocalTime } from "../../../model/time-spec.ts";
import { formatLongDate } from "../../../pages/formats.ts";
import { type Content, html } from "../../../pages/html.ts";
import { renderPage } from "../../../pages/shell.ts";
import type { UsageReport } from "../report-data.ts";
import { renderRhythmCards, renderTimeCards } from "./charts.ts";
import { renderCacheCard, renderPaceCard, renderSummaryCard } from "./overview.ts";
import { renderCard } from "./parts.ts";
import { REPORT_STYLE } from "./style.ts";
import { renderBreakdownCards, renderSessionCards } from "./tables.ts";

function formatHeading({ first_day, last_day }: UsageReport["period"]): string {
  if (first_day === null || last_day === null) return "No recorded usage";
  return [...new Set([first_day, last_day])].map((day) => formatLongDate(day).replaceAll(" ", "\u00a0")).join(" to ");
}

function renderCards(report: UsageReport): Content {
  if (report.summary.responses === 0) {
    const advice = "No session in this scope recorded any tokens. Try a longer period or fewer filters.";
    return renderCard("empty", "No usage in this period", advice, null, true);
  }
  return [
    renderSummaryCard(report),
    renderTimeCards(report),
    renderPaceCard(report),
    renderCacheCard(report),
    renderBreakdownCards(report),
    renderSessionCards(report),
    renderRhythmCards(report),
  ];
}

export function renderReportPage(report: UsageReport): string {
  const heading = formatHeading(report.period);
  const silent = report.sessions_without_usage;
  const caveats = [...explainCaveats(report.summary)];
  if (silent > 0) caveats.push(`Left out: ${pluralize(silent, "session")} with no record of usage.`);
  const body = html`<main>
<header><p class="kicker">Usage report</p><h1>${heading}</h1><p class="scope">${report.scope}</p></header>
${caveats.length > 0 && html`<p class="warning" role="note">${caveats.join(" ")}</p>`}
<div class="cards">${renderCards(report)}</div>
<footer>Made by ah on ${formatLocalTime(report.generated_at)}. Days and hours are in ${report.time_zone} time.</footer>
</main>`;
  return renderPage({ title: `Usage report: ${heading}`, body, style: REPORT_STYLE });
}
