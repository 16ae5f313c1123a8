import { addDays, countDaysBetween, listDays } from "../../../insights/usage/calendar.ts";
import { formatCompactCount, formatUsd } from "../../../insights/usage/format.ts";
import { type ChartColumn, renderColumnChart, renderLegend } from "../../../pages/charts.ts";
import { formatHour, formatInteger, formatLongDate, formatShortDate, WEEKDAY_NAMES } from "../../../pages/formats.ts";
import type { Content } from "../../../pages/html.ts";
import { SERIES } from "../../../pages/theme.ts";
import type { UsageReport, UsageSlot } from "../report-data.ts";
import { formatReportCost, formatTokens, renderCard } from "./parts.ts";

/** `step` is a column's length in days, and `most` the number of columns that fit. */
const DAILY = { id: "daily", unit: "day", step: 1, most: 90 };
const WEEKLY = { id: "weekly", unit: "week", step: 7, most: 260 };

const formatDollarTick = (usd: number) =>
  usd > 0 && !Number.isInteger(usd) ? `$${usd.toFixed(usd < 0.01 ? 4 : 2)}` : `$${formatCompactCount(usd)}`;

/** If nothing has a price, the charts show tokens. */
export function renderTimeCards({ period, summary, by_model, daily, weekly }: UsageReport): Content {
  const priced = Boolean(summary.cost_usd);
  const measure = priced ? "cost_usd" : "total_tokens";
  const what = priced ? "Cost" : "Tokens";
  const names = by_model.filter((row) => row[measure]).map(({ name }) => name);
  const named = names.length > SERIES ? names.slice(0, SERIES - 1) : names;
  const series = [...named, ...(names.length > named.length ? ["Other models"] : [])];

  const buildColumn = (day: string, slot: UsageSlot | undefined, prefix: string): ChartColumn => {
    const [label, heading] = [formatShortDate(day), prefix + formatLongDate(day)];
    if (!slot) return { label, tip: `${heading}\nNo usage`, values: [] };
    const values = series.map(() => 0);
    for (const model of slot.models) {
      const place = named.includes(model.name) ? named.indexOf(model.name) : series.length - 1;
      values[place] = (values[place] ?? 0) + (model[measure] ?? 0);
    }
    const mix = values.flatMap((value, i) =>
      value > 0 ? `${series[i]}: ${(priced ? formatUsd : formatCompactCount)(value)}` : [],
    );
    const tip = [heading, `${formatReportCost(slot)}, ${formatTokens(slot)} tokens`, ...mix].join("\n");
    return { label, tip, values };
  };
  const renderChart = ({ id, unit, step, most }: typeof DAILY, slots: readonly UsageSlot[], about: string) => {
    const name = `${what} by ${unit}`;
    const fits = step === 1 && period.days <= most;
    const first = (fits ? period.first_day : slots[0]?.day) ?? "";
    const last = (fits ? period.last_day : slots.at(-1)?.day) ?? "";
    const tooLong = countDaysBetween(first, last) >= most * step;
    const byDay = new Map(slots.map((slot) => [slot.day, slot]));
    const days = listDays(tooLong ? addDays(last, (1 - most) * step) : first, last, step);
    const columns = days.map((day) => buildColumn(day, byDay.get(day), step > 1 ? "Week of " : ""));
    const cut = tooLong ? ` Only the ${most} ${unit}s up to the last use are drawn.` : "";
    const tick = priced ? formatDollarTick : formatCompactCount;
    const drawn = renderColumnChart({ name, columns, tick, height: 190 });
    return renderCard(id, name, about + cut, [drawn, renderLegend(series)], true);
  };
  return [
    renderChart(DAILY, daily, "Each response counts on its own local day, in its model's colour."),
    weekly.length > 1 && renderChart(WEEKLY, weekly, "Weeks begin on Monday. The first and last may be incomplete."),
  ];
}

export function renderRhythmCards({ hours, weekdays }: UsageReport): Content {
  const renderChart = (name: string, counts: readonly number[], long: (i: number) => string, letters: number) => {
    const columns = counts.map((count, i) => ({
      label: long(i).slice(0, letters),
      tip: `${long(i)}\nResponses: ${formatInteger(count)}`,
      values: [count],
    }));
    return renderColumnChart({ name, columns, tick: formatCompactCount, height: 130 });
  };
  const byHour = renderChart("Responses by hour", hours, formatHour, 5);
  const byWeekday = renderChart("Responses by weekday", weekdays, (i) => WEEKDAY_NAMES[i] ?? "", 3);
  return [
    renderCard("hours", "Hour of the day", "Model responses in each local hour.", byHour),
    renderCard("weekdays", "Day of the week", "Model responses on each weekday.", byWeekday),
  ];
}
