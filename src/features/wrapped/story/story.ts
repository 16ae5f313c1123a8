/** A year, as `ah wrapped --json` prints it and its page shows it. */

import { getWeekday } from "../../../insights/usage/calendar.ts";
import {
  computeActivityProfile,
  computeBreakdown,
  type NamedAmounts,
  summarizeUsage,
} from "../../../insights/usage/figures.ts";
import type { UsageRecord } from "../../../insights/usage/record.ts";
import { toDayKey } from "../../../model/time-spec.ts";
import type { ConversationAccumulator } from "./accumulator.ts";
import { selectNotableFacts } from "./facts.ts";
import type { Slide } from "./slides.ts";
import { classifyWorkingStyle } from "./style.ts";

const TOP = 5;

export type ExtraSlide = Slide & Readonly<{ improvised_by: string | null }>;

export type YearInput = Readonly<{
  year: number;
  records: readonly UsageRecord[];
  counts: ConversationAccumulator;
  sessionsWithoutUsage: number;
  /** When the whole history starts, in whatever year. */
  startsAt: number | null;
  slides: readonly ExtraSlide[];
}>;

const takeLargest = (groups: readonly NamedAmounts[]) =>
  groups.toSorted((a, b) => b.total_tokens - a.total_tokens).slice(0, TOP);

export function buildStory({ year, records, counts, sessionsWithoutUsage, startsAt, slides }: YearInput, now: number) {
  const countByHour = (weekday: number) =>
    computeActivityProfile(records.filter(({ at }) => getWeekday(toDayKey(at)) === weekday)).hours;
  return {
    year,
    data_starts_on: startsAt === null ? null : toDayKey(startsAt),
    /** Today, if the year is under way. */
    so_far_on: new Date(now).getFullYear() === year ? toDayKey(now) : null,
    summary: summarizeUsage(records, now),
    sessions_without_usage: sessionsWithoutUsage,
    conversations: { prompts: counts.prompts, replies: counts.replies, tool_calls: counts.calls },
    daily: computeBreakdown(records, "day").map(({ name, total_tokens, cost_usd, ...caveats }) => ({
      day: name,
      total_tokens,
      cost_usd,
      estimated_models: caveats.estimated_models,
      cost_is_lower_bound: caveats.cost_is_lower_bound,
      tokens_are_lower_bound: caveats.tokens_are_lower_bound,
    })),
    /** Responses in each hour of each weekday, from Monday. */
    rhythm: Array.from({ length: 7 }, (_, weekday) => countByHour(weekday)),
    top_projects: takeLargest(computeBreakdown(records, "project")),
    top_models: takeLargest(computeBreakdown(records, "model")),
    facts: selectNotableFacts(counts),
    style: classifyWorkingStyle(counts),
    slides,
  };
}

export type Story = ReturnType<typeof buildStory>;

export function isEmptyStory({ summary, conversations }: Story): boolean {
  return summary.sessions + conversations.prompts + conversations.replies === 0;
}
