import type { TokenCounts, UsageRecord } from "./record.ts";

export const UNKNOWN = "(unknown)";

/** How far a total can be trusted, as the JSON of every command has it. */
export type Caveats = Readonly<{
  /** The models that the cost leaves out. */
  unpriced_models: readonly string[];
  /** The charges that the cost leaves out, such as `web searches`. */
  unpriced_fees: readonly string[];
  /** The models that were priced as another of their family. */
  estimated_models: readonly string[];
  cost_is_lower_bound: boolean;
  tokens_are_lower_bound: boolean;
}>;

export type UsageTotals = TokenCounts &
  Readonly<{
    responses: number;
    /** The cost of the usage that has a price. */
    costUsd: number;
    savedUsd: number;
    caveats: Caveats;
    /** Whether anything had a price. */
    priced: boolean;
  }>;

/** The caveats of a sum of totals. */
export function mergeCaveats(all: readonly Caveats[]): Caveats {
  const merge = (names: (caveats: Caveats) => readonly string[]) => [...new Set(all.flatMap(names))].sort();
  return {
    unpriced_models: merge((each) => each.unpriced_models),
    unpriced_fees: merge((each) => each.unpriced_fees),
    estimated_models: merge((each) => each.estimated_models),
    cost_is_lower_bound: all.some((each) => each.cost_is_lower_bound),
    tokens_are_lower_bound: all.some((each) => each.tokens_are_lower_bound),
  };
}

function findCaveats({ model, costUsd, recorded, estimatedFrom, unpricedFees, partial }: UsageRecord): Caveats | null {
  const isLow = costUsd === null || unpricedFees.length > 0 || (partial && !recorded);
  if (!isLow && !partial && estimatedFrom === null) return null;
  return {
    unpriced_models: costUsd === null ? [model ?? UNKNOWN] : [],
    unpriced_fees: unpricedFees,
    estimated_models: estimatedFrom === null ? [] : [model ?? UNKNOWN],
    cost_is_lower_bound: isLow,
    tokens_are_lower_bound: partial,
  };
}

export function sumTokens({ input, output, cacheRead, cacheWrite }: TokenCounts): number {
  return input + output + cacheRead + cacheWrite;
}

export function sumUsageRecords(records: Iterable<UsageRecord>): UsageTotals {
  const sum = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, responses: 0, costUsd: 0, savedUsd: 0 };
  const caveats: Caveats[] = [];
  let priced = false;
  for (const record of records) {
    sum.input += record.input;
    sum.output += record.output;
    sum.cacheRead += record.cacheRead;
    sum.cacheWrite += record.cacheWrite;
    sum.responses += record.responses;
    sum.costUsd += record.costUsd ?? 0;
    sum.savedUsd += record.savedUsd;
    priced ||= record.costUsd !== null;
    const found = findCaveats(record);
    if (found) caveats.push(found);
  }
  return { ...sum, caveats: mergeCaveats(caveats), priced };
}

/** Dollars without the noise of binary fractions. */
export function roundUsd(usd: number): number {
  return Math.round(usd * 1e8) / 1e8;
}

/** Returns the cost for machine-readable output: null, not 0, if nothing had a price. */
export function getKnownCost({ costUsd, priced }: UsageTotals): number | null {
  return priced ? roundUsd(costUsd) : null;
}
