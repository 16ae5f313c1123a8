/** Heat maps: the days of a year, and the hours of a week. */
import { daysThrough, weekdayOf } from "../../../insights/usage/calendar.ts";
import { counted } from "../../../model/amounts.ts";
import { hourName, shortDate, WEEKDAY_NAMES, whole } from "../../../pages/formats.ts";
import { type Html, html } from "../../../pages/html.ts";
import type { Story } from "../story/story.ts";

const LEVELS = 4;

/** Maps values to levels 1 to 4 by rank, so that one huge value does not flatten the rest. */
function levels(values: readonly number[]): (value: number) => number {
  const sorted = values.toSorted((a, b) => a - b);
  return (value) =>
    Math.max(1, Math.ceil((LEVELS * (sorted.findLastIndex((each) => each <= value) + 1)) / sorted.length));
}

export type CalendarDay = Readonly<{ day: string; weekday: number; tokens: number | undefined; level: number }>;

/** Every day of the year. Level 0 is a day without activity. */
export function calendarOf({ year, daily }: Story): CalendarDay[] {
  const active = new Map(daily.map(({ day, total_tokens }) => [day, total_tokens]));
  const levelOf = levels([...active.values()]);
  return daysThrough(`${year}-01-01`, `${year}-12-31`).map((day) => {
    const tokens = active.get(day);
    return { day, weekday: weekdayOf(day), tokens, level: tokens === undefined ? 0 : levelOf(tokens) };
  });
}

const KEY = html`<p class="key" aria-hidden="true">Less ${[0, 1, 2, 3, 4].map((level) => html`<i class="l${level}"></i>`)} More</p>`;

export function yearMap(story: Story): Html {
  const calendar = calendarOf(story);
  const months = calendar
    .filter(({ day }) => day.endsWith("-01"))
    .map((first) => {
      const cells = calendar
        .filter(({ day }) => day.startsWith(first.day.slice(0, 7)))
        .map(
          ({ day, tokens, level }) =>
            html`<i class="l${level}" title="${shortDate(day)}: ${tokens === undefined ? "no activity" : `${whole(tokens)} tokens`}"></i>`,
        );
      const gap = first.weekday > 0 && html`<span style="grid-column: span ${first.weekday}"></span>`;
      return html`<div><b>${shortDate(first.day).slice(2)}</b>${gap}${cells}</div>`;
    });
  return html`<div class="months" role="img" aria-label="Tokens on each day of ${story.year}">${months}</div>${KEY}`;
}

export function weekMap(rhythm: Story["rhythm"]): Html {
  const levelOf = levels(rhythm.flat().filter((count) => count > 0));
  const rows = WEEKDAY_NAMES.map(
    (name, weekday) =>
      html`<b>${name.slice(0, 3)}</b>${rhythm[weekday]?.map(
        (count, hour) =>
          html`<i class="l${count > 0 ? levelOf(count) : 0}" title="${name} ${hourName(hour)}: ${counted(count, "response")}"></i>`,
      )}`,
  );
  const hours = [0, 6, 12, 18].map((hour) => html`<span>${hourName(hour)}</span>`);
  return html`<div class="week" role="img" aria-label="Responses in each hour of the week">${rows}<b></b>${hours}</div>${KEY}`;
}
