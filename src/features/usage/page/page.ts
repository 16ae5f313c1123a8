import { explainCaveats } from "../../../insights/usage/words.ts";
import { counted } from "../../../model/amounts.ts";
import { localTime } from "../../../model/time-spec.ts";
import { longDate } from "../../../pages/formats.ts";
import { type Content, html } from "../../../pages/html.ts";
import { pageText } from "../../../pages/shell.ts";
import type { Report } from "../report-data.ts";
import { rhythmCards, timeCards } from "./charts.ts";
import { cacheCard, paceCard, summaryCard } from "./overview.ts";
import { card } from "./parts.ts";
import { STYLE } from "./style.ts";
import { breakdownCards, sessionCards } from "./tables.ts";

function headingOf({ first_day, last_day }: Report["period"]): string {
  if (first_day === null || last_day === null) return "No recorded usage";
  return [...new Set([first_day, last_day])].map((day) => longDate(day).replaceAll(" ", "\u00a0")).join(" to ");
}

/** What the totals leave out. */
function caveatsOf({ summary, sessions_without_usage: silent }: Report): string[] {
  return [
    ...explainCaveats(summary),
    silent > 0 && `Left out: ${counted(silent, "session")} with no record of usage.`,
  ].filter((text): text is string => Boolean(text));
}

function cardsOf(report: Report): Content {
  if (report.summary.responses === 0) {
    const advice = "No session in this scope recorded any tokens. Try a longer period or fewer filters.";
    return card("empty", "No usage in this period", advice, null, true);
  }
  return [
    summaryCard(report),
    timeCards(report),
    paceCard(report),
    cacheCard(report),
    breakdownCards(report),
    sessionCards(report),
    rhythmCards(report),
  ];
}

export function reportPage(report: Report): string {
  const heading = headingOf(report.period);
  const caveats = caveatsOf(report);
  const body = html`<main>
<header><p class="kicker">Usage report</p><h1>${heading}</h1><p class="scope">${report.scope}</p></header>
${caveats.length > 0 && html`<p class="warning" role="note">${caveats.join(" ")}</p>`}
<div class="cards">${cardsOf(report)}</div>
<footer>Made by ah on ${localTime(report.generated_at)}. Days and hours are in ${report.time_zone} time.</footer>
</main>`;
  return pageText({ title: `Usage report: ${heading}`, body, style: STYLE });
}
