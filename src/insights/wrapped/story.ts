/** A year, as `ah wrapped --json` prints it and its page shows it. */
import type { Fact } from "./facts.ts";
import type { Slide } from "./slides.ts";
import type { WorkingStyle } from "./style.ts";

export type Share = Readonly<{ name: string; tokens: number; sessions: number }>;
export type ExtraSlide = Slide & Readonly<{ improvised_by: string | null }>;

/** Days are local, as `2026-05-04`. */
export type Story = Readonly<{
  year: number;
  /** The first day of the whole history, in whatever year. */
  data_starts_on: string | null;
  /** Today, if the year is not over. */
  so_far_on: string | null;
  totals: Readonly<{
    sessions: number;
    prompts: number;
    tool_calls: number;
    tokens: number;
    input_tokens: number;
    output_tokens: number;
    cache_read_tokens: number;
    cache_write_tokens: number;
    cost_usd: number | null;
    /** If there are any, the cost is a lower bound. */
    unpriced_models: readonly string[];
    sessions_without_usage: number;
    active_days: number;
  }>;
  streak: Readonly<{ days: number; from: string; to: string }> | null;
  days: readonly Readonly<{ day: string; tokens: number }>[];
  /** Responses in each hour of each weekday, from Monday. */
  rhythm: readonly (readonly number[])[];
  projects: readonly Share[];
  models: readonly Share[];
  facts: readonly Fact[];
  style: WorkingStyle | null;
  slides: readonly ExtraSlide[];
}>;
