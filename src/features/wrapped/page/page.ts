/** Renders the year as slides to scroll through. A slide with no data is left out. */

import type { NamedAmounts } from "../../../insights/usage/figures.ts";
import { formatCompactCount, markDollars, PARTIAL_TOKENS_NOTE } from "../../../insights/usage/format.ts";
import { pluralize } from "../../../model/amounts.ts";
import { renderMeter } from "../../../pages/charts.ts";
import {
  formatHour,
  formatInteger,
  formatLongDate,
  formatPercent,
  formatShortDate,
  WEEKDAY_NAMES,
} from "../../../pages/formats.ts";
import { type Content, type Html, html } from "../../../pages/html.ts";
import { renderPage } from "../../../pages/shell.ts";
import { type ExtraSlide, isEmptyStory, type Story } from "../story/story.ts";
import { MIN_PROMPTS } from "../story/style.ts";
import { CARD_SCRIPT, renderShareCard } from "./card.ts";
import { renderWeekMap, renderYearMap } from "./heat-maps.ts";
import { WRAPPED_STYLE } from "./style.ts";

/** The approximate size of a long novel. */
const TOKENS_IN_NOVEL = 150_000;

const renderParagraph = (kind: string, content: Content) => content && html`<p class="${kind}">${content}</p>`;
const renderHeadline = (content: Content) => renderParagraph("headline", content);
const renderLead = (content: Content) => renderParagraph("lead", content);
const renderNote = (content: Content) => renderParagraph("note", content);

/** Sizes the text to fill one line, within limits. */
function renderHuge(text: string, content: Content = text): Html {
  return html`<p class="huge" style="--length: ${text.length}">${content}</p>`;
}

function renderSlide(id: string, title: string | null, ...content: Content[]): Html {
  return html`<section id="${id}">${title && html`<h2>${title}</h2>`}<div>${content}</div></section>\n`;
}

/** `name` is its field in the JSON. */
type Figure = readonly [name: string, label: string, amount: number];

function renderFigure(name: string, amount: number, format = formatInteger): Html {
  return html`<span data-figure="${name}" title="${formatInteger(amount)}">${format(amount)}</span>`;
}

function renderTiles(figures: readonly Figure[], format = formatInteger): Html {
  const shown = figures.filter(([, , amount]) => amount > 0);
  return html`<dl>${shown.map(([name, label, amount]) => html`<div><dt>${label}</dt><dd>${renderFigure(name, amount, format)}</dd></div>`)}</dl>`;
}

function formatPeriod({ year, data_starts_on, so_far_on }: Story): string {
  const first = data_starts_on?.startsWith(`${year}-`) ? data_starts_on : `${year}-01-01`;
  return `${formatShortDate(first)} to ${formatLongDate(so_far_on ?? `${year}-12-31`)}`;
}

function describeHistoryStart({ year, data_starts_on }: Story): string {
  if (data_starts_on === null) return "No history was found. ah doctor shows where it looked.";
  const gap = data_starts_on > `${year}-01-01` ? " Agents delete old sessions, so earlier work may be missing." : "";
  return `Your history starts on ${formatLongDate(data_starts_on)}.${gap}`;
}

function renderCover(story: Story, ...content: Content[]): Html {
  const over = `Your year with coding agents${story.so_far_on ? ", so far" : ""}`;
  return renderSlide("cover", null, renderParagraph("over", over), html`<h1>${story.year}</h1>`, content);
}

function renderOpening(story: Story): Html {
  const { summary, conversations } = story;
  return renderCover(
    story,
    renderLead(formatPeriod(story)),
    renderTiles([
      ["sessions", "Sessions", summary.sessions],
      ["sessions_without_usage", "Without usage", story.sessions_without_usage],
      ["prompts", "Prompts", conversations.prompts],
      ["tool_calls", "Tool calls", conversations.tool_calls],
      ["active_days", "Active days", summary.active_days],
    ]),
    renderNote(describeHistoryStart(story)),
    renderNote(
      "Sessions and active days are those with recorded usage. Prompts and tool calls leave out subagents and scripted runs.",
    ),
    renderParagraph("onward", "Scroll on ↓"),
  );
}

function renderTokens({ summary, sessions_without_usage }: Story): Content {
  const { total_tokens, output_tokens } = summary;
  if (total_tokens === 0) return null;
  const novels = Math.floor(output_tokens / TOKENS_IN_NOVEL);
  const inNovels = `${pluralize(novels, "novel")}, at ${formatInteger(TOKENS_IN_NOVEL)} tokens each`;
  const kinds = [
    ["input_tokens", "Input", summary.input_tokens],
    ["output_tokens", "Output", output_tokens],
    ["cache_read_tokens", "Cache reads", summary.cache_read_tokens],
    ["cache_write_tokens", "Cache writes", summary.cache_write_tokens],
  ] as const;
  return renderSlide(
    "tokens",
    summary.tokens_are_lower_bound ? "Tokens, at least" : "Tokens",
    renderHuge(formatCompactCount(total_tokens), renderFigure("total_tokens", total_tokens, formatCompactCount)),
    novels > 0 && renderLead(`The output alone would fill ${inNovels}.`),
    renderTiles(kinds, formatCompactCount),
    renderNote("What the agents recorded for each response, subagents included, counted once."),
    summary.tokens_are_lower_bound && renderNote(PARTIAL_TOKENS_NOTE),
    sessions_without_usage > 0 &&
      renderNote(`Not included: ${pluralize(sessions_without_usage, "session")} without recorded usage.`),
  );
}

function renderCost({ summary }: Story): Content {
  const { cost_usd, unpriced_models, unpriced_fees, estimated_models, active_days, total_tokens } = summary;
  if (total_tokens === 0) return null;
  const partial = summary.cost_is_lower_bound;
  const missing = [...unpriced_models, ...unpriced_fees].join(", ");
  const unpriced = missing !== "" && renderNote(`No price is known for ${missing}.`);
  if (cost_usd === null || (partial && cost_usd === 0))
    return renderSlide("cost", "The bill", renderHeadline("Unknown"), unpriced);
  // The slide's title says "at least".
  const bill = markDollars(cost_usd, summary).replace("≥ ", "");
  return renderSlide(
    "cost",
    partial ? "The bill, at least" : "The bill",
    renderHuge(bill, html`<span data-figure="cost_usd">${bill}</span>`),
    active_days > 1 && renderLead(`That is ${markDollars(cost_usd / active_days, summary)} for each active day.`),
    renderNote(
      "An estimate from API prices and the costs that agents recorded. On a subscription, you paid something else.",
    ),
    estimated_models.length > 0 &&
      renderNote(`Estimated from the same family of models: ${estimated_models.join(", ")}.`),
    unpriced,
  );
}

function renderStreak(story: Story): Content {
  if (!story.summary.longest_streak) return null;
  const { days, first_day, last_day } = story.summary.longest_streak;
  return renderSlide(
    "streak",
    "Your longest streak",
    renderHeadline(days > 1 ? `${days} days in a row` : "One day at a time"),
    days > 1 && renderLead(`${formatShortDate(first_day)} to ${formatShortDate(last_day)}`),
    renderYearMap(story),
    renderNote("Each square is a local day, shaded by its tokens."),
  );
}

function renderRhythm({ rhythm }: Story): Content {
  const counts = rhythm.flat();
  const most = Math.max(0, ...counts);
  const peak = counts.indexOf(most);
  if (most === 0) return null;
  return renderSlide(
    "rhythm",
    "Your rhythm",
    renderHeadline(`${WEEKDAY_NAMES[Math.floor(peak / 24)]}s at ${formatHour(peak % 24)}`),
    renderLead(`The busiest hour of your week, with ${pluralize(most, "response")} over the year.`),
    renderWeekMap(rhythm),
    renderNote("Each square is an hour of the week in local time, shaded by the agents’ responses."),
  );
}

function renderRanking(id: string, title: string, shares: readonly NamedAmounts[], total: number): Content {
  const [first] = shares;
  if (!first || first.total_tokens === 0) return null;
  const rows = shares.map(
    ({ name, total_tokens: tokens, sessions }) =>
      html`<li><p><b>${name}</b><span>${formatCompactCount(tokens)} tokens · ${pluralize(sessions, "session")}</span></p>${renderMeter([tokens / first.total_tokens], 10)}</li>`,
  );
  const lead = renderLead(`took ${formatPercent(first.total_tokens / total)} of your tokens.`);
  return renderSlide(id, title, renderHeadline(first.name), lead, html`<ol class="ranks">${rows}</ol>`);
}

function renderExtra({ title, headline: text, subline, footnote, improvised_by }: ExtraSlide, i: number): Html {
  const stamp = improvised_by && renderParagraph("stamp", `Improvised by ${improvised_by}`);
  return renderSlide(`extra-${i + 1}`, title, stamp, renderHeadline(text), renderLead(subline), renderNote(footnote));
}

function renderStyle({ style }: Story): Content {
  const reason = `A working style takes at least ${MIN_PROMPTS} prompts that you typed.`;
  if (!style) return [renderHeadline("Too early to tell"), renderLead(reason)];
  const axes = style.axes.map(({ trait, evidence }) => html`<li><b>${trait}</b><p>${evidence}</p></li>`);
  return [renderHeadline(style.name), renderLead(style.description), html`<ol class="axes">${axes}</ol>`];
}

function renderSlides(story: Story): Content {
  return [
    renderOpening(story),
    renderTokens(story),
    renderCost(story),
    renderStreak(story),
    renderRhythm(story),
    renderRanking("projects", "Top projects", story.top_projects, story.summary.total_tokens),
    renderRanking("models", "Top models", story.top_models, story.summary.total_tokens),
    story.facts.map(({ id, title, headline, subline, counts }) =>
      renderSlide(`fact-${id}`, title, renderHuge(headline), renderLead(subline), renderNote(counts)),
    ),
    story.slides.map(renderExtra),
    renderSlide("style", "Your working style", renderStyle(story)),
    renderSlide(
      "card",
      "Your card",
      renderShareCard(story, formatPeriod(story)),
      renderNote("The card holds figures only. The rest of this page names your projects, and may quote you."),
    ),
  ];
}

export function renderWrappedPage(story: Story): string {
  const page = { title: `${story.year}, wrapped`, style: WRAPPED_STYLE };
  if (!isEmptyStory(story))
    return renderPage({ ...page, body: html`<main>${renderSlides(story)}</main>`, script: CARD_SCRIPT });
  const start = renderNote(describeHistoryStart(story));
  const empty = renderCover(story, renderHeadline(`No sessions in ${story.year}`), start);
  return renderPage({ ...page, body: html`<main>${empty}${story.slides.map(renderExtra)}</main>` });
}
