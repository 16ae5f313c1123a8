/** The shareable image. It has only figures: no project, title or word from a conversation. */
import { formatCompactCount } from "../../../insights/usage/format.ts";
import { formatInteger } from "../../../pages/formats.ts";
import { type Html, html } from "../../../pages/html.ts";
import type { Story } from "../story/story.ts";
import { buildCalendar } from "./heat-maps.ts";

export function renderShareCard(story: Story, period: string): Html {
  const { year, summary, conversations, style } = story;
  const calendar = buildCalendar(story);
  const amounts = [
    [summary.total_tokens, "token", summary.tokens_are_lower_bound ? "tokens or more" : "tokens"],
    [summary.sessions || story.sessions_without_usage, "session", "sessions"],
    [summary.active_days, "active day", "active days"],
    [summary.longest_streak?.days ?? 0, "day streak", "day streak"],
    [conversations.prompts, "prompt", "prompts"],
  ] as const;
  const figures = amounts
    .filter(([count]) => count > 0)
    .slice(0, 4)
    .map(([count, one, many]) => [
      (count < 10_000 ? formatInteger : formatCompactCount)(count),
      count === 1 ? one : many,
    ]);
  const content = {
    heading: `MY ${year} WITH CODING AGENTS`,
    name: style?.name ?? `${year}, wrapped`,
    traits: style?.axes.map(({ trait }) => trait).join("  ·  ") ?? "",
    figures,
    period,
    offset: calendar[0]?.weekday ?? 0,
    levels: story.daily.length > 0 ? calendar.map(({ level }) => level) : [],
  };
  const label = `${content.name}: ${figures.map((figure) => figure.join(" ")).join(", ")}`;
  return html`<canvas width="1200" height="630" role="img" aria-label="${label}" data-card="${JSON.stringify(content)}"></canvas>
<p><a class="button" id="save" download="ah-wrapped-${year}.png" hidden>Save as PNG</a></p>
<noscript><p>The card needs JavaScript.</p></noscript>`;
}

export const CARD_SCRIPT = `
const canvas = document.querySelector("canvas");
const card = JSON.parse(canvas.dataset.card);
const pen = canvas.getContext("2d");
const [WHITE, PALE, GOLD] = ["#fff", "#cfcbf2", "#ffc670"];
function write(text, x, y, font, colour, width = 1060) {
  pen.font = font + " " + getComputedStyle(document.body).fontFamily;
  pen.fillStyle = colour;
  pen.fillText(text, x, y, width);
}
const ground = pen.createLinearGradient(0, 0, 1200, 630);
ground.addColorStop(0, "#14163a");
ground.addColorStop(1, "#4a2379");
pen.fillStyle = ground;
pen.fillRect(0, 0, 1200, 630);
write(card.heading, 70, 82, "700 22px", GOLD);
write(card.name, 68, 162, "800 72px", WHITE);
write(card.traits, 70, 208, "400 26px", PALE);
card.figures.forEach(([value, label], i) => {
  write(value, 70 + i * 275, 316, "800 60px", GOLD, 240);
  write(label, 70 + i * 275, 352, "400 24px", PALE, 240);
});
card.levels.forEach((level, i) => {
  const place = i + card.offset;
  pen.fillStyle = level ? GOLD : WHITE;
  pen.globalAlpha = [0.08, 0.3, 0.52, 0.76, 1][level];
  pen.beginPath();
  pen.roundRect(70 + Math.floor(place / 7) * 20, 396 + (place % 7) * 20, 16, 16, 4);
  pen.fill();
});
pen.globalAlpha = 1;
write(card.period, 70, 582, "400 20px", PALE);
pen.textAlign = "right";
write("ah wrapped", 1126, 582, "700 20px", WHITE);
Object.assign(document.getElementById("save"), { href: canvas.toDataURL("image/png"), hidden: false });
`;
