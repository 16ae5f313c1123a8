/** The report's time charts. */

import { dayAfter, daysFrom, daysThrough } from "../../../insights/usage/calendar.ts";
import { compact, dollars } from "../../../insights/usage/words.ts";
import { type Column, columnChart, legend } from "../../../pages/charts.ts";
import { hourName, longDate, shortDate, WEEKDAY_NAMES, whole } from "../../../pages/formats.ts";
import { type Html, html } from "../../../pages/html.ts";
import { SERIES } from "../../../pages/theme.ts";
import type { Report, Slot } from "../report-data.ts";
import { card, costText, formatTokens } from "./parts.ts";

const MOST_DAYS = 90;
const MOST_WEEKS = 260;

const dollarTick = (usd: number) =>
  usd > 0 && !Number.isInteger(usd) ? `$${usd.toFixed(usd < 0.01 ? 4 : 2)}` : `$${compact(usd)}`;

/** If nothing has a price, the charts show tokens. */
export function timeCards({ period, summary, by_model, daily, weekly }: Report): Html {
  const priced = Boolean(summary.cost_usd);
  const measure = priced ? "cost_usd" : "total_tokens";
  const what = priced ? "Cost" : "Tokens";
  const names = by_model.filter((row) => row[measure]).map(({ name }) => name);
  const named = names.length > SERIES ? names.slice(0, SERIES - 1) : names;
  const series = [...named, ...(names.length > named.length ? ["Other models"] : [])];

  const column = (day: string, slot: Slot | undefined, prefix: string): Column => {
    if (!slot) return { label: shortDate(day), tip: `${prefix}${longDate(day)}\nNo usage`, values: [] };
    const values = series.map(() => 0);
    for (const model of slot.models) {
      const place = named.includes(model.name) ? named.indexOf(model.name) : series.length - 1;
      values[place] = (values[place] ?? 0) + (model[measure] ?? 0);
    }
    const mix = values.flatMap((value, i) => (value > 0 ? `${series[i]}: ${(priced ? dollars : compact)(value)}` : []));
    const tip = [`${prefix}${longDate(slot.day)}`, `${costText(slot)}, ${formatTokens(slot)} tokens`, ...mix];
    return { label: shortDate(slot.day), tip: tip.join("\n"), values };
  };
  const chart = (id: string, unit: string, about: string, slots: readonly Slot[], most: number, step: number) => {
    const name = `${what} by ${unit}`;
    const fits = step === 1 && period.days <= most;
    const first = (fits ? period.first_day : slots[0]?.day) ?? "";
    const last = (fits ? period.last_day : slots.at(-1)?.day) ?? "";
    const tooLong = daysFrom(first, last) >= most * step;
    const byDay = new Map(slots.map((slot) => [slot.day, slot]));
    const days = daysThrough(tooLong ? dayAfter(last, (1 - most) * step) : first, last, step);
    const columns = days.map((day) => column(day, byDay.get(day), step > 1 ? "Week of " : ""));
    const cut = tooLong ? ` Only the ${most} ${unit}s up to the last use are drawn.` : "";
    const drawn = columnChart({ name, columns, tick: priced ? dollarTick : compact, height: 190 });
    return card(id, name, about + cut, [drawn, legend(series)], true);
  };
  return html`${chart("daily", "day", "Each response counts on its own local day, in its model's colour.", daily, MOST_DAYS, 1)}${
    weekly.length > 1 &&
    chart("weekly", "week", "Weeks begin on Monday. The first and last may be incomplete.", weekly, MOST_WEEKS, 7)
  }`;
}

export function rhythmCards({ hours, weekdays }: Report): Html {
  const chart = (name: string, counts: readonly number[], long: (i: number) => string, letters: number) => {
    const columns = counts.map((count, i) => ({
      label: long(i).slice(0, letters),
      tip: `${long(i)}\nResponses: ${whole(count)}`,
      values: [count],
    }));
    return columnChart({ name, columns, tick: compact, height: 130 });
  };
  const day = (i: number) => WEEKDAY_NAMES[i] ?? "";
  return html`${[
    card(
      "hours",
      "Hour of the day",
      "Model responses in each local hour.",
      chart("Responses by hour", hours, hourName, 5),
    ),
    card(
      "weekdays",
      "Day of the week",
      "Model responses on each weekday.",
      chart("Responses by weekday", weekdays, day, 3),
    ),
  ]}`;
}
