/** Heat maps: the days of a year, and the hours of a week. */
import { getWeekday, listDays } from "../../../insights/usage/calendar.ts";
import { pluralize } from "../../../model/amounts.ts";
import { formatHour, formatInteger, formatShortDate, WEEKDAY_NAMES } from "../../../pages/formats.ts";
import { type Html, html } from "../../../pages/html.ts";
import type { Story } from "../story/story.ts";

const LEVELS = 4;

/** Maps values to levels 1 to 4 by rank, so that one huge value does not flatten the rest. */
function createLevelScale(values: readonly number[]): (value: number) => number {
  const sorted = values.toSorted((a, b) => a - b);
  return (value) =>
    Math.max(1, Math.ceil((LEVELS * (sorted.findLastIndex((each) => each <= value) + 1)) / sorted.length));
}

type CalendarDay = Readonly<{ day: string; weekday: number; tokens: number | undefined; level: number }>;

/** Every day of the year. Level 0 is a day without activity. */
export function buildCalendar({ year, daily }: Story): CalendarDay[] {
  const active = new Map(daily.map(({ day, total_tokens }) => [day, total_tokens]));
  const getLevel = createLevelScale([...active.values()]);
  return listDays(`${year}-01-01`, `${year}-12-31`).map((day) => {
    const tokens = active.get(day);
    return { day, weekday: getWeekday(day), tokens, level: tokens === undefined ? 0 : getLevel(tokens) };
  });
}

const KEY = html`<p class="key" aria-hidden="true">Less ${[0, 1, 2, 3, 4].map((level) => html`<i class="l${level}"></i>`)} More</p>`;

export function renderYearMap(story: Story): Html {
  const calendar = buildCalendar(story);
  const months = calendar
    .filter(({ day }) => day.endsWith("-01"))
    .map((first) => {
      const cells = calendar
        .filter(({ day }) => day.startsWith(first.day.slice(0, 7)))
        .map(
          ({ day, tokens, level }) =>
            html`<i class="l${level}" title="${formatShortDate(day)}: ${tokens === undefined ? "no activity" : `${formatInteger(tokens)} tokens`}"></i>`,
        );
      const gap = first.weekday > 0 && html`<span style="grid-column: span ${first.weekday}"></span>`;
      return html`<div><b>${formatShortDate(first.day).slice(2)}</b>${gap}${cells}</div>`;
    });
  return html`<div class="months" role="img" aria-label="Tokens on each day of ${story.year}">${months}</div>${KEY}`;
}

export function renderWeekMap(rhythm: Story["rhythm"]): Html {
  const getLevel = createLevelScale(rhythm.flat().filter((count) => count > 0));
  const rows = WEEKDAY_NAMES.map(
    (name, weekday) =>
      html`<b>${name.slice(0, 3)}</b>${rhythm[weekday]?.map(
        (count, hour) =>
          html`<i class="l${count > 0 ? getLevel(count) : 0}" title="${name} ${formatHour(hour)}: ${pluralize(count, "response")}"></i>`,
      )}`,
  );
  const hours = [0, 6, 12, 18].map((hour) => html`<span>${formatHour(hour)}</span>`);
  return html`<div class="week" role="img" aria-label="Responses in each hour of the week">${rows}<b></b>${hours}</div>${KEY}`;
}
