/** The report's sections about the period as a whole. */

import { formatCompactCount, formatUsd } from "../../../insights/usage/format.ts";
import { pluralize } from "../../../model/amounts.ts";
import { renderLegend, renderMeter } from "../../../pages/charts.ts";
import { formatHour, formatInteger, formatLongDate, formatPercent, formatShortDate } from "../../../pages/formats.ts";
import type { Html } from "../../../pages/html.ts";
import type { UsageReport } from "../report-data.ts";
import { formatDollars, formatReportCost, formatTokens, renderCard, renderFigures } from "./parts.ts";

export function renderSummaryCard({ summary, period, daily }: UsageReport): Html {
  const { longest_streak: longest, current_streak: current, peak_hour } = summary;
  const lastDay = daily.at(-1)?.day ?? "";
  const list = renderFigures([
    ["Cost", formatReportCost(summary), "As the agent recorded it, or else tokens at API prices"],
    ["Tokens", formatTokens(summary), `${formatInteger(summary.total_tokens)} of input, output and cache`],
    ["Sessions", formatInteger(summary.sessions), "With usage in the period; a subagent is part of its session"],
    ["Responses", formatInteger(summary.responses), "Records of usage, usually one for each answer of a model"],
    ["Active days", formatInteger(summary.active_days), `Days with a response, of ${formatInteger(period.days)}`],
    longest && [
      "Longest streak",
      pluralize(longest.days, "day"),
      `Active days in a row, up to ${formatLongDate(longest.last_day)}`,
    ],
    current
      ? ["Current streak", pluralize(current.days, "day"), "Active days in a row that reach today or yesterday"]
      : ["Last active", formatShortDate(lastDay), "The period's last day with a response"],
    peak_hour !== null && ["Peak hour", formatHour(peak_hour), "The local hour with the most responses"],
  ]);
  const about = "Costs are estimates in US dollars. A subscription is billed differently.";
  return renderCard("summary", "Summary", about, list, true);
}

export function renderPaceCard({ pace }: UsageReport): Html | null {
  if (!pace) return null;
  const { current, previous, change, projected_cost_usd: projected } = pace;
  const formatDays = ({ first_day, last_day }: typeof current) =>
    [...new Set([first_day, last_day])].map(formatShortDate).join(" to ");
  const list = renderFigures([
    ["Latest", formatReportCost(current), `Cost of ${formatDays(current)}`],
    ["Before that", formatReportCost(previous), `Cost of ${formatDays(previous)}`],
    change !== null && [
      "Change",
      `${change < 0 ? "−" : "+"}${formatPercent(Math.abs(change))}`,
      "From the earlier cost to the later",
    ],
    pace.cost_per_active_day_usd !== null && [
      "Per active day",
      formatDollars(pace.cost_per_active_day_usd, current),
      `The latest cost over ${pluralize(current.active_days, "active day")}`,
    ],
    projected !== null && ["Projected", formatDollars(projected, current), "At the period's end, if this rate holds"],
  ]);
  const larger = Math.max(current.cost_usd ?? 0, previous.cost_usd ?? 0);
  const bars = larger > 0 && [
    renderMeter([(current.cost_usd ?? 0) / larger], 12),
    renderMeter([0, (previous.cost_usd ?? 0) / larger], 12),
    renderLegend(["Latest", "Before that"]),
  ];
  return renderCard("pace", "Pace", "The latest interval compared with the equally long one before it.", [list, bars]);
}

export function renderCacheCard({ summary, cache, pace }: UsageReport): Html {
  const kinds = [
    ["Cache reads", summary.cache_read_tokens, "Input that came from the cache"],
    ["Cache writes", summary.cache_write_tokens, "Input that was put in the cache"],
    ["Input", summary.input_tokens, "Input that was not cached"],
    ["Output", summary.output_tokens, "Replies, calls and reasoning"],
  ] as const;
  const list = renderFigures([
    cache.hit_rate !== null && ["Hit rate", formatPercent(cache.hit_rate), "Cache reads as a share of all input"],
    Boolean(summary.cost_usd) && [
      "Saved",
      formatUsd(cache.saved_usd),
      "Compared with uncached prices, minus the surcharge for writes",
    ],
    ...kinds.map(([name, tokens, counts]) => [name, formatCompactCount(tokens), counts] as const),
  ]);
  const shares = kinds.map(([, tokens]) => tokens / (summary.total_tokens || 1));
  const mix = [renderMeter(shares, 12), renderLegend(kinds.map(([name]) => name))];
  const about = "A model is sent the conversation again at each step. The cache makes that cheaper.";
  return renderCard("cache", "Tokens and cache", about, [list, mix], !pace);
}
