/** The report's sections about the period as a whole. */

import type { Streak } from "../../../insights/usage/calendar.ts";
import { compact, dollars } from "../../../insights/usage/words.ts";
import { counted } from "../../../model/amounts.ts";
import { legend, meter } from "../../../pages/charts.ts";
import { hourName, longDate, percent, shortDate, whole } from "../../../pages/formats.ts";
import type { Html } from "../../../pages/html.ts";
import type { Report } from "../report-data.ts";
import { card, costText, figures, formatDollars, formatTokens } from "./parts.ts";

const lengthOf = (streak: Streak) => counted(streak.days, "day");

export function summaryCard({ summary, period, daily }: Report): Html {
  const { longest_streak: longest, current_streak: current, peak_hour } = summary;
  const lastDay = daily.at(-1)?.day ?? "";
  const list = figures([
    ["Cost", costText(summary), "As the agent recorded it, or else tokens at API prices"],
    ["Tokens", formatTokens(summary), `${whole(summary.total_tokens)} of input, output and cache`],
    ["Sessions", whole(summary.sessions), "With usage in the period; a subagent is part of its session"],
    ["Responses", whole(summary.responses), "Records of usage, usually one for each answer of a model"],
    ["Active days", whole(summary.active_days), `Days with a response, of ${whole(period.days)}`],
    longest && ["Longest streak", lengthOf(longest), `Active days in a row, up to ${longDate(longest.last_day)}`],
    current
      ? ["Current streak", lengthOf(current), "Active days in a row that reach today or yesterday"]
      : ["Last active", shortDate(lastDay), "The period's last day with a response"],
    peak_hour !== null && ["Peak hour", hourName(peak_hour), "The local hour with the most responses"],
  ]);
  return card(
    "summary",
    "Summary",
    "Costs are estimates in US dollars. A subscription is billed differently.",
    list,
    true,
  );
}

export function paceCard({ pace }: Report): Html | null {
  if (!pace) return null;
  const { current, previous, change, projected_cost_usd: projected } = pace;
  const days = ({ first_day, last_day }: typeof current) =>
    first_day === last_day ? shortDate(last_day) : `${shortDate(first_day)} to ${shortDate(last_day)}`;
  const list = figures([
    ["Latest", costText(current), `Cost of ${days(current)}`],
    ["Before that", costText(previous), `Cost of ${days(previous)}`],
    change !== null && [
      "Change",
      `${change < 0 ? "−" : "+"}${percent(Math.abs(change))}`,
      "From the earlier cost to the later",
    ],
    pace.cost_per_active_day_usd !== null && [
      "Per active day",
      formatDollars(pace.cost_per_active_day_usd, current),
      `The latest cost over ${counted(current.active_days, "active day")}`,
    ],
    projected !== null && ["Projected", formatDollars(projected, current), "At the period's end, if this rate holds"],
  ]);
  const larger = Math.max(current.cost_usd ?? 0, previous.cost_usd ?? 0);
  const bars = larger > 0 && [
    meter([(current.cost_usd ?? 0) / larger], 12),
    meter([0, (previous.cost_usd ?? 0) / larger], 12),
    legend(["Latest", "Before that"]),
  ];
  return card("pace", "Pace", "The latest interval compared with the equally long one before it.", [list, bars]);
}

export function cacheCard({ summary, cache, pace }: Report): Html {
  const kinds = [
    ["Cache reads", summary.cache_read_tokens, "Input that came from the cache"],
    ["Cache writes", summary.cache_write_tokens, "Input that was put in the cache"],
    ["Input", summary.input_tokens, "Input that was not cached"],
    ["Output", summary.output_tokens, "Replies, calls and reasoning"],
  ] as const;
  const list = figures([
    cache.hit_rate !== null && ["Hit rate", percent(cache.hit_rate), "Cache reads as a share of all input"],
    Boolean(summary.cost_usd) && [
      "Saved",
      dollars(cache.saved_usd),
      "Compared with uncached prices, minus the surcharge for writes",
    ],
    ...kinds.map(([name, tokens, counts]) => [name, compact(tokens), counts] as const),
  ]);
  const mix = [
    meter(
      kinds.map(([, tokens]) => tokens / (summary.total_tokens || 1)),
      12,
    ),
    legend(kinds.map(([name]) => name)),
  ];
  return card(
    "cache",
    "Tokens and cache",
    "A model is sent the conversation again at each step. The cache makes that cheaper.",
    [list, mix],
    !pace,
  );
}
