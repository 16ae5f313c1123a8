import { formatNumber } from "../../model/amounts.ts";
import type { Caveats } from "./totals.ts";

export function formatUsd(usd: number): string {
  if (usd > 0 && usd < 0.005) return "<$0.01";
  const [whole = "0", cents] = Math.abs(usd).toFixed(2).split(".");
  return `${usd <= -0.005 ? "-" : ""}$${formatNumber(Number(whole))}.${cents}`;
}

/** Marks an amount that was worked out from a total: `≥` for a lower bound, `~` for a price from the model's family. */
export function markDollars(usd: number, { cost_is_lower_bound: isLow, estimated_models }: Caveats): string {
  // A lower bound is rounded down, so that it stays one.
  const amount = formatUsd(isLow ? Math.floor(usd * 100 + 1e-6) / 100 : usd);
  return `${isLow ? "≥ " : ""}${estimated_models.length > 0 ? "~" : ""}${amount}`;
}

export function markTokens(count: string, caveats: Pick<Caveats, "tokens_are_lower_bound">): string {
  return caveats.tokens_are_lower_bound ? `≥ ${count}` : count;
}

/** Usage without a price is never shown as $0. */
export function formatCostWithCaveats(usd: number | null, caveats: Caveats): string {
  if (usd !== null) return markDollars(usd, caveats);
  return caveats.unpriced_models.length > 0 ? "no price" : "not recorded";
}

export const PARTIAL_TOKENS_NOTE = "An agent recorded fewer tokens than it used, so the totals are a lower bound.";

/** A sentence or two for each caveat. */
export function explainCaveats(caveats: Caveats): string[] {
  const [models, fees, estimated] = [caveats.unpriced_models, caveats.unpriced_fees, caveats.estimated_models].map(
    (names) => names.join(", "),
  );
  const advice = "Set one under [prices] in ~/.ahrc.";
  return [
    models && `No price for ${models}, so the cost is a lower bound. ${advice}`,
    fees && `No price for ${fees}, so the cost is a lower bound.`,
    estimated && `No price for ${estimated}, so the cost is estimated from the same family of models. ${advice}`,
    caveats.tokens_are_lower_bound && PARTIAL_TOKENS_NOTE,
  ].flatMap((note) => note || []);
}

const UNITS = Object.entries({ T: 1e12, B: 1e9, M: 1e6, K: 1e3 });

/** Formats with at most three significant digits, as in `4.45B`. */
export function formatCompactCount(count: number): string {
  const [unit = "", size = 1] = (count >= 1000 && UNITS.find(([, from]) => count >= from * 0.9995)) || [];
  return `${Number((count / size).toPrecision(3))}${unit}`;
}
