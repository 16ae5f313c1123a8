import type { Tokens, UsageRecord } from "./record.ts";

export const UNKNOWN = "(unknown)";

export type Totals = Tokens &
  Readonly<{
    responses: number;
    /** Of what has a price: a lower bound if `unpriced` names a model. */
    costUsd: number;
    savedUsd: number;
    unpriced: readonly string[];
    /** Whether anything had a price. */
    priced: boolean;
  }>;

export function allTokens({ input, output, cacheRead, cacheWrite }: Tokens): number {
  return input + output + cacheRead + cacheWrite;
}

export function totalOf(records: Iterable<UsageRecord>): Totals {
  const sum = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, responses: 0, costUsd: 0, savedUsd: 0 };
  const unpriced = new Set<string>();
  let priced = false;
  for (const record of records) {
    sum.input += record.input;
    sum.output += record.output;
    sum.cacheRead += record.cacheRead;
    sum.cacheWrite += record.cacheWrite;
    sum.responses += record.responses;
    sum.costUsd += record.costUsd ?? 0;
    sum.savedUsd += record.savedUsd;
    if (record.costUsd === null) unpriced.add(record.model ?? UNKNOWN);
    else priced = true;
  }
  return { ...sum, unpriced: [...unpriced].sort(), priced };
}

/** Dollars without the noise of binary fractions. */
export function roundedUsd(usd: number): number {
  return Math.round(usd * 1e8) / 1e8;
}

/** The cost for a program: null, and not 0, where nothing had a price. */
export function knownCost({ costUsd, priced }: Totals): number | null {
  return priced ? roundedUsd(costUsd) : null;
}
