/** A year, as `ah wrapped --json` prints it and its page shows it. */

import { readUsageInScope } from "../../../history/usage-records.ts";
import { getWeekday } from "../../../insights/usage/calendar.ts";
import {
  computeActivityProfile,
  computeBreakdown,
  type NamedAmounts,
  summarizeUsage,
} from "../../../insights/usage/figures.ts";
import { toDayKey } from "../../../model/time-spec.ts";
import type { History } from "../../../search/history.ts";
import { findActiveSessions, maskUsageNames } from "../../usage/figures.ts";
import { countConversations } from "../conversations.ts";
import { selectNotableFacts } from "./facts.ts";
import type { Slide } from "./slides.ts";
import { classifyWorkingStyle } from "./style.ts";

const TOP = 5;

export type ExtraSlide = Slide & Readonly<{ improvised_by: string | null }>;

const takeLargest = (groups: readonly NamedAmounts[]) =>
  groups.toSorted((a, b) => b.total_tokens - a.total_tokens).slice(0, TOP);

export function buildStory(history: History, year: number, slides: readonly ExtraSlide[], now: number) {
  const period = { start: new Date(year, 0).getTime(), end: new Date(year + 1, 0).getTime() };
  const usage = readUsageInScope({ all: true }, history, now, period);
  const records = maskUsageNames(usage.records, history);
  const sessions = usage.trees.map(({ session }) => session);
  const starts = sessions.map(({ createdAt }) => createdAt).filter((at) => at > 0);
  const ofYear = sessions.filter(({ createdAt, modifiedAt }) => createdAt < period.end && modifiedAt >= period.start);
  const counts = countConversations(ofYear, period, history);
  const countByHour = (weekday: number) =>
    computeActivityProfile(records.filter(({ at }) => getWeekday(toDayKey(at)) === weekday)).hours;
  return {
    year,
    /** When the whole history starts, in whatever year. */
    data_starts_on: starts.length > 0 ? toDayKey(starts.reduce((a, b) => Math.min(a, b))) : null,
    /** Today, if the year is under way. */
    so_far_on: new Date(now).getFullYear() === year ? toDayKey(now) : null,
    summary: summarizeUsage(records, now),
    sessions_without_usage: findActiveSessions(usage, history).silent.length,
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
