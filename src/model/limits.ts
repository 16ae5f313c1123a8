/** The limits of a subscription plan, which count usage in windows of fixed length. */

export const FIVE_HOURS_IN_MINUTES = 300;
export const WEEK_IN_MINUTES = 10_080;

/** How much of a window that is `minutes` long had been used at the time `at`, as an agent recorded it. */
export type LimitReading = Readonly<{ minutes: number; usedPercent: number; resetsAt: number; at: number }>;

/** The newest reading of one window. `name` is the agent's id, followed by the profile's folder if several have limits. */
export type PlanLimit = LimitReading & Readonly<{ agent: string; root: string; name: string }>;

/** Successive readings of one window give reset times that differ by up to this much. */
export const RESET_JITTER_MS = 120_000;
