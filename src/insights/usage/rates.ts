import type { Tokens } from "./record.ts";

/** Dollars for a million tokens. `cacheWriteHour` is for a cache entry that lasts an hour. */
export type Rates = Tokens & Readonly<{ cacheWriteHour: number }>;

/** `cacheWriteHour` is the part of `cacheWrite` that was written for an hour. */
export type Billed = Tokens & Readonly<{ cacheWriteHour: number }>;

export type Tariff = Readonly<{
  provider: string | null;
  /** A request with more tokens than one of these, cached ones included, has other rates. */
  steps: readonly number[];
  ratesFor(at: number, requestSize: number): Rates;
}>;

function cacheCost({ cacheRead, cacheWrite, cacheWriteHour }: Billed, rates: Rates): number {
  const written = (cacheWrite - cacheWriteHour) * rates.cacheWrite + cacheWriteHour * rates.cacheWriteHour;
  return cacheRead * rates.cacheRead + written;
}

export function costOf(billed: Billed, rates: Rates): number {
  return (billed.input * rates.input + billed.output * rates.output + cacheCost(billed, rates)) / 1e6;
}

export function savingOf(billed: Billed, rates: Rates): number {
  return ((billed.cacheRead + billed.cacheWrite) * rates.input - cacheCost(billed, rates)) / 1e6;
}
