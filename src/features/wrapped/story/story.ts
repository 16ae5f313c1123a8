/** A year, as `ah wrapped --json` prints it and its page shows it. */

import { weekdayOf } from "../../../insights/usage/calendar.ts";
import { breakdownOf, type Named, profileOf, summaryOf } from "../../../insights/usage/figures.ts";
import type { UsageRecord } from "../../../insights/usage/record.ts";
import { dayKey } from "../../../model/time-spec.ts";
import { notableFacts } from "./facts.ts";
import type { Slide } from "./slides.ts";
import { workingStyle } from "./style.ts";
import type { Tally } from "./tally.ts";

const TOP = 5;

export type ExtraSlide = Slide & Readonly<{ improvised_by: string | null }>;

export type Year = Readonly<{
  year: number;
  records: readonly UsageRecord[];
  tally: Tally;
  sessionsWithoutUsage: number;
  /** When the whole history starts, in whatever year. */
  startsAt: number | null;
  slides: readonly ExtraSlide[];
}>;

const largest = (groups: readonly Named[]) => groups.toSorted((a, b) => b.total_tokens - a.total_tokens).slice(0, TOP);

export function storyOf({ year, records, tally, sessionsWithoutUsage, startsAt, slides }: Year, now: number) {
  const hoursOn = (weekday: number) => profileOf(records.filter(({ at }) => weekdayOf(dayKey(at)) === weekday)).hours;
  return {
    year,
    data_starts_on: startsAt === null ? null : dayKey(startsAt),
    /** Today, if the year is under way. */
    so_far_on: new Date(now).getFullYear() === year ? dayKey(now) : null,
    summary: summaryOf(records, now),
    sessions_without_usage: sessionsWithoutUsage,
    conversations: { prompts: tally.prompts, replies: tally.replies, tool_calls: tally.calls },
    daily: breakdownOf(records, "day").map(({ name, total_tokens, cost_usd, ...caveats }) => ({
      day: name,
      total_tokens,
      cost_usd,
      estimated_models: caveats.estimated_models,
      cost_is_lower_bound: caveats.cost_is_lower_bound,
      tokens_are_lower_bound: caveats.tokens_are_lower_bound,
    })),
    /** Responses in each hour of each weekday, from Monday. */
    rhythm: Array.from({ length: 7 }, (_, weekday) => hoursOn(weekday)),
    top_projects: largest(breakdownOf(records, "project")),
    top_models: largest(breakdownOf(records, "model")),
    facts: notableFacts(tally),
    style: workingStyle(tally),
    slides,
  };
}

export type Story = ReturnType<typeof storyOf>;

export function isEmpty({ summary, conversations }: Story): boolean {
  return summary.sessions + conversations.prompts + conversations.replies === 0;
}
