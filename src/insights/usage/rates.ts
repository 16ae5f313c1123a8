import type { TokenCounts } from "./record.ts";

/** Dollars for a million tokens. `cacheWriteHour` is for a cache entry that lasts an hour. */
export type Rates = TokenCounts & Readonly<{ cacheWriteHour: number }>;

/** `cacheWriteHour` is the part of `cacheWrite` that was written for an hour. */
type Billed = TokenCounts & Readonly<{ cacheWriteHour: number; webSearches: number }>;

/** What decides the rates of a request. Its `size` is its input, cached tokens included. */
export type PricedRequest = Readonly<{ at: number; size: number; tier?: string | null }>;

export type Tariff = Readonly<{
  provider: string | null;
  /** The price is from the user's settings. */
  isOwn: boolean;
  /** The model of the same family whose price this is. */
  estimatedFrom: string | null;
  /** A request with more tokens than one of these, cached ones included, has other rates. */
  steps: readonly number[];
  /** Dollars for one search. */
  webSearchUsd: number | null;
  getRates(request: PricedRequest): Rates;
  /** Null if there is no price for the request's tier. */
  findTierRates(request: PricedRequest): Rates | null;
}>;

/** These cost less than the standard rates, so leaving their price out makes no lower bound. */
const DISCOUNTED_TIERS = new Set(["flex", "batch"]);

function computeCacheCost({ cacheRead, cacheWrite, cacheWriteHour }: Billed, rates: Rates): number {
  const written = (cacheWrite - cacheWriteHour) * rates.cacheWrite + cacheWriteHour * rates.cacheWriteHour;
  return cacheRead * rates.cacheRead + written;
}

/** The cost at list prices, with what it leaves out. */
export function priceUsage(billed: Billed, tariff: Tariff | null, request: PricedRequest) {
  if (!tariff) return { costUsd: null, savedUsd: 0, estimatedFrom: null, unpricedFees: [] };
  const { tier } = request;
  const tierRates = tier ? tariff.findTierRates(request) : null;
  const rates = tierRates ?? tariff.getRates(request);
  const cached = computeCacheCost(billed, rates);
  const searches = billed.webSearches * (tariff.webSearchUsd ?? 0);
  return {
    costUsd: (billed.input * rates.input + billed.output * rates.output + cached) / 1e6 + searches,
    savedUsd: ((billed.cacheRead + billed.cacheWrite) * rates.input - cached) / 1e6,
    estimatedFrom: tariff.estimatedFrom,
    unpricedFees: [
      ...(tier && !tierRates && !DISCOUNTED_TIERS.has(tier) ? [`${tier} requests`] : []),
      ...(billed.webSearches > 0 && tariff.webSearchUsd === null ? ["web searches"] : []),
    ],
  };
}
