/** Renders the year as slides to scroll through. A slide with no data is left out. */

import type { Named } from "../../../insights/usage/figures.ts";
import { compact, markDollars, PARTIAL_TOKENS_NOTE } from "../../../insights/usage/words.ts";
import { counted } from "../../../model/amounts.ts";
import { meter } from "../../../pages/charts.ts";
import { hourName, longDate, percent, shortDate, WEEKDAY_NAMES, whole } from "../../../pages/formats.ts";
import { type Content, type Html, html } from "../../../pages/html.ts";
import { pageText } from "../../../pages/shell.ts";
import { type ExtraSlide, isEmpty, type Story } from "../story/story.ts";
import { LEAST_PROMPTS } from "../story/style.ts";
import { CARD_SCRIPT, card } from "./card.ts";
import { weekMap, yearMap } from "./heat.ts";
import { STYLE } from "./style.ts";

/** The approximate size of a long novel. */
const TOKENS_IN_NOVEL = 150_000;

const line = (kind: string) => (content: Content) => content && html`<p class="${kind}">${content}</p>`;
const [headline, lead, note] = [line("headline"), line("lead"), line("note")];

/** Sizes the text to fill one line, within limits. */
function huge(text: string, content: Content = text): Html {
  return html`<p class="huge" style="--length: ${text.length}">${content}</p>`;
}

function slide(id: string, title: string | null, ...content: Content[]): Html {
  return html`<section id="${id}">${title && html`<h2>${title}</h2>`}<div>${content}</div></section>\n`;
}

/** `name` is its field in the JSON. */
type Figure = readonly [name: string, label: string, amount: number];

function figure(name: string, amount: number, format = whole): Html {
  return html`<span data-figure="${name}" title="${whole(amount)}">${format(amount)}</span>`;
}

function tiles(figures: readonly Figure[], format = whole): Html {
  const shown = figures.filter(([, , amount]) => amount > 0);
  return html`<dl>${shown.map(([name, label, amount]) => html`<div><dt>${label}</dt><dd>${figure(name, amount, format)}</dd></div>`)}</dl>`;
}

function periodOf({ year, data_starts_on, so_far_on }: Story): string {
  const first = data_starts_on?.startsWith(`${year}-`) ? data_starts_on : `${year}-01-01`;
  return `${shortDate(first)} to ${longDate(so_far_on ?? `${year}-12-31`)}`;
}

function startOf({ year, data_starts_on }: Story): string {
  if (data_starts_on === null) return "No history was found. ah doctor shows where it looked.";
  const gap = data_starts_on > `${year}-01-01` ? " Agents delete old sessions, so earlier work may be missing." : "";
  return `Your history starts on ${longDate(data_starts_on)}.${gap}`;
}

function cover(story: Story, ...content: Content[]): Html {
  const over = `Your year with coding agents${story.so_far_on ? ", so far" : ""}`;
  return slide("cover", null, line("over")(over), html`<h1>${story.year}</h1>`, content);
}

function opening(story: Story): Html {
  const { summary, conversations } = story;
  return cover(
    story,
    lead(periodOf(story)),
    tiles([
      ["sessions", "Sessions", summary.sessions],
      ["sessions_without_usage", "Without usage", story.sessions_without_usage],
      ["prompts", "Prompts", conversations.prompts],
      ["tool_calls", "Tool calls", conversations.tool_calls],
      ["active_days", "Active days", summary.active_days],
    ]),
    note(startOf(story)),
    note(
      "Sessions and active days are those with recorded usage. Prompts and tool calls leave out subagents and scripted runs.",
    ),
    line("onward")("Scroll on ↓"),
  );
}

function tokens({ summary, sessions_without_usage }: Story): Content {
  const { total_tokens, output_tokens } = summary;
  if (total_tokens === 0) return null;
  const novels = Math.floor(output_tokens / TOKENS_IN_NOVEL);
  const kinds = [
    ["input_tokens", "Input", summary.input_tokens],
    ["output_tokens", "Output", output_tokens],
    ["cache_read_tokens", "Cache reads", summary.cache_read_tokens],
    ["cache_write_tokens", "Cache writes", summary.cache_write_tokens],
  ] as const;
  return slide(
    "tokens",
    summary.tokens_are_lower_bound ? "Tokens, at least" : "Tokens",
    huge(compact(total_tokens), figure("total_tokens", total_tokens, compact)),
    novels > 0 &&
      lead(`The output alone would fill ${counted(novels, "novel")}, at ${whole(TOKENS_IN_NOVEL)} tokens each.`),
    tiles(kinds, compact),
    note("What the agents recorded for each response, subagents included, counted once."),
    summary.tokens_are_lower_bound && note(PARTIAL_TOKENS_NOTE),
    sessions_without_usage > 0 &&
      note(`Not included: ${counted(sessions_without_usage, "session")} without recorded usage.`),
  );
}

function cost({ summary }: Story): Content {
  const { cost_usd, unpriced_models, unpriced_fees, estimated_models, active_days, total_tokens } = summary;
  if (total_tokens === 0) return null;
  const partial = summary.cost_is_lower_bound;
  const missing = [...unpriced_models, ...unpriced_fees].join(", ");
  const unpriced = missing !== "" && note(`No price is known for ${missing}.`);
  if (cost_usd === null || (partial && cost_usd === 0)) return slide("cost", "The bill", headline("Unknown"), unpriced);
  // The slide's title says "at least".
  const bill = markDollars(cost_usd, summary).replace("≥ ", "");
  return slide(
    "cost",
    partial ? "The bill, at least" : "The bill",
    huge(bill, html`<span data-figure="cost_usd">${bill}</span>`),
    active_days > 1 && lead(`That is ${markDollars(cost_usd / active_days, summary)} for each active day.`),
    note("An estimate from API prices and the costs that agents recorded. On a subscription, you paid something else."),
    estimated_models.length > 0 && note(`Estimated from the same family of models: ${estimated_models.join(", ")}.`),
    unpriced,
  );
}

function streak(story: Story): Content {
  if (!story.summary.longest_streak) return null;
  const { days, first_day, last_day } = story.summary.longest_streak;
  return slide(
    "streak",
    "Your longest streak",
    headline(days > 1 ? `${days} days in a row` : "One day at a time"),
    days > 1 && lead(`${shortDate(first_day)} to ${shortDate(last_day)}`),
    yearMap(story),
    note("Each square is a local day, shaded by its tokens."),
  );
}

function rhythm({ rhythm }: Story): Content {
  const counts = rhythm.flat();
  const most = Math.max(0, ...counts);
  const peak = counts.indexOf(most);
  if (most === 0) return null;
  return slide(
    "rhythm",
    "Your rhythm",
    headline(`${WEEKDAY_NAMES[Math.floor(peak / 24)]}s at ${hourName(peak % 24)}`),
    lead(`The busiest hour of your week, with ${counted(most, "response")} over the year.`),
    weekMap(rhythm),
    note("Each square is an hour of the week in local time, shaded by the agents’ responses."),
  );
}

function ranking(id: string, title: string, shares: readonly Named[], total: number): Content {
  const [first] = shares;
  if (!first || first.total_tokens === 0) return null;
  const rows = shares.map(
    ({ name, total_tokens: tokens, sessions }) =>
      html`<li><p><b>${name}</b><span>${compact(tokens)} tokens · ${counted(sessions, "session")}</span></p>${meter([tokens / first.total_tokens], 10)}</li>`,
  );
  return slide(
    id,
    title,
    headline(first.name),
    lead(`took ${percent(first.total_tokens / total)} of your tokens.`),
    html`<ol class="ranks">${rows}</ol>`,
  );
}

function extra({ title, headline: text, subline, footnote, improvised_by }: ExtraSlide, i: number): Html {
  const stamp = improvised_by && line("stamp")(`Improvised by ${improvised_by}`);
  return slide(`extra-${i + 1}`, title, stamp, headline(text), lead(subline), note(footnote));
}

function style({ style }: Story): Html {
  if (!style) {
    const reason = `A working style takes at least ${LEAST_PROMPTS} prompts that you typed.`;
    return slide("style", "Your working style", headline("Too early to tell"), lead(reason));
  }
  const axes = style.axes.map(({ trait, evidence }) => html`<li><b>${trait}</b><p>${evidence}</p></li>`);
  return slide(
    "style",
    "Your working style",
    headline(style.name),
    lead(style.description),
    html`<ol class="axes">${axes}</ol>`,
  );
}

function slidesOf(story: Story): Content {
  return [
    opening(story),
    tokens(story),
    cost(story),
    streak(story),
    rhythm(story),
    ranking("projects", "Top projects", story.top_projects, story.summary.total_tokens),
    ranking("models", "Top models", story.top_models, story.summary.total_tokens),
    story.facts.map((fact) =>
      slide(`fact-${fact.id}`, fact.title, huge(fact.headline), lead(fact.subline), note(fact.counts)),
    ),
    story.slides.map(extra),
    style(story),
    slide(
      "card",
      "Your card",
      card(story, periodOf(story)),
      note("The card holds figures only. The rest of this page names your projects, and may quote you."),
    ),
  ];
}

export function wrappedPage(story: Story): string {
  const page = { title: `${story.year}, wrapped`, style: STYLE };
  if (!isEmpty(story)) return pageText({ ...page, body: html`<main>${slidesOf(story)}</main>`, script: CARD_SCRIPT });
  const empty = cover(story, headline(`No sessions in ${story.year}`), note(startOf(story)));
  return pageText({ ...page, body: html`<main>${empty}${story.slides.map(extra)}</main>` });
}
