/** Days as `2026-05-04`. They are counted in UTC, where no change of the clocks can skip or repeat one. */

import { DAY } from "../../model/time-spec.ts";

export const countDaysBetween = (first: string, last: string) => (Date.parse(last) - Date.parse(first)) / DAY;
export const addDays = (day: string, days = 1) => new Date(Date.parse(day) + days * DAY).toISOString().slice(0, 10);
/** Monday is 0. */
export const getWeekday = (day: string) => (new Date(day).getUTCDay() + 6) % 7;

export function listDays(first: string, last: string, step = 1): string[] {
  const length = Math.floor(countDaysBetween(first, last) / step) + 1;
  return Array.from({ length }, (_, i) => addDays(first, i * step));
}

export type Streak = Readonly<{ days: number; first_day: string; last_day: string }>;

/** Runs of active days. The current one reaches `today` or the day before; of equally long ones the latest is named. */
export function findStreaks(active: Iterable<string>, today: string): Record<"longest" | "current", Streak | null> {
  let run: Streak | null = null;
  let longest: Streak | null = null;
  let current: Streak | null = null;
  for (const day of [...new Set(active)].sort()) {
    const first_day: string = run && addDays(run.last_day) === day ? run.first_day : day;
    run = { days: countDaysBetween(first_day, day) + 1, first_day, last_day: day };
    if (run.days >= (longest?.days ?? 0)) longest = run;
    if (day === today || addDays(day) === today) current = run;
  }
  return { longest, current };
}
