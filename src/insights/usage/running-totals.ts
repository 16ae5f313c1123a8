/**
 * An agent's running total covers a session with its subagents, its background requests and, after a fork, the original.
 * So it is never added to their responses. Its cost is shared out among them by their list prices.
 */
import type { TokenCounts, UsageRecord } from "./record.ts";

export type Spending = TokenCounts & Readonly<{ webSearches: number }>;

/** The running total of one model. A count is null if the agent omits it. */
export type RunningTotal = Readonly<Record<keyof TokenCounts, number | null>> &
  Readonly<{ webSearches: number; costUsd: number | null }>;

export type Reconciled = Readonly<{
  /** What the total has beyond the responses. */
  remainder: Spending;
  /** Whether the total has all of the responses. It is written now and then, so the latest may be missing. */
  isComplete: boolean;
  /** Turns a list price into a share of the recorded cost. Null if no cost was recorded. */
  scale: number | null;
}>;

function mapCounts(count: (kind: keyof Spending) => number): Spending {
  return {
    input: count("input"),
    output: count("output"),
    cacheRead: count("cacheRead"),
    cacheWrite: count("cacheWrite"),
    webSearches: count("webSearches"),
  };
}

export function isEmpty(spending: Spending): boolean {
  return Object.values(spending).every((count) => count === 0);
}

/** `records` are the model's responses in the session and its subagents, at the list prices that `price` gives too. */
export function reconcile(
  total: RunningTotal,
  records: readonly UsageRecord[],
  price: (spending: Spending) => number,
): Reconciled {
  const used = mapCounts((kind) => records.reduce((sum, record) => sum + record[kind], 0));
  const remainder = mapCounts((kind) => Math.max(0, (total[kind] ?? 0) - used[kind]));
  const later = mapCounts((kind) => Math.max(0, used[kind] - (total[kind] ?? used[kind])));
  const listed = records.reduce((sum, record) => sum + (record.costUsd ?? price(record)), price(remainder));
  const scale = total.costUsd !== null && listed > 0 ? (total.costUsd + price(later)) / listed : null;
  return { remainder, isComplete: isEmpty(later), scale };
}
