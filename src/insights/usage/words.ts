import { grouped } from "../../model/amounts.ts";
import type { Totals } from "./totals.ts";

export function dollars(usd: number): string {
  if (usd > 0 && usd < 0.005) return "<$0.01";
  const [whole = "0", cents] = Math.abs(usd).toFixed(2).split(".");
  return `${usd <= -0.005 ? "-" : ""}$${grouped(Number(whole))}.${cents}`;
}

/** Rounded down, so that it stays a lower bound. */
export function dollarsAtLeast(usd: number): string {
  return dollars(Math.floor(usd * 100 + 1e-6) / 100);
}

/** Never $0 for what has no price. */
export function costText({ costUsd, priced, unpriced }: Pick<Totals, "costUsd" | "priced" | "unpriced">): string {
  if (unpriced.length === 0) return priced ? dollars(costUsd) : "not recorded";
  return priced ? `≥ ${dollarsAtLeast(costUsd)}` : "no price";
}

export function lowerBoundNote(unpriced: readonly string[]): string {
  return `No price for ${unpriced.join(", ")}, so the cost is a lower bound. Set one under [prices] in ~/.ahrc.`;
}

/** Three figures at most, as in `4.45B`. */
export function compact(count: number): string {
  const [size, unit] =
    (
      [
        [1e12, "T"],
        [1e9, "B"],
        [1e6, "M"],
        [1e3, "K"],
      ] as const
    ).find(([from]) => count >= from * 0.9995) ?? [];
  return size && count >= 1000
    ? `${Number((count / size).toPrecision(3))}${unit}`
    : String(Number(count.toPrecision(3)));
}
