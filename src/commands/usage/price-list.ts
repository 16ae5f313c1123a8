/** Prices from the user's settings, else from the list that is bundled. Nothing is fetched. */
import { type ConditionalPrice, calcPrice, type ModelPrice, type PriceCalculation } from "@pydantic/genai-prices";
import type { Price } from "../../config/settings.ts";
import type { Rates, Tariff } from "../../insights/usage/rates.ts";
import { DAY } from "../../model/time-spec.ts";

/** Sellers of their own models that the list does not know by a model's name. */
const FURTHER_PROVIDERS = ["zai", "minimax", "mistral"];

/** A gateway puts its own name, or the maker's, before the model's. Claude Code adds the context's size after it. */
function namesOf(model: string): string[] {
  const bare = model
    .slice(model.lastIndexOf("/") + 1)
    .replace(/^(?:[a-z]+\.)?anthropic\./, "")
    .replace(/\[\w+\]$|-v\d:\d$/, "")
    .replace("@", "-");
  return [...new Set([model, bare])];
}

function listed(model: string): PriceCalculation | null {
  for (const providerId of [undefined, ...FURTHER_PROVIDERS]) {
    for (const name of namesOf(model)) {
      const found = calcPrice({}, name, { providerId });
      if (found) return found;
    }
  }
  return model.includes("/") ? calcPrice({}, model, { providerId: "openrouter" }) : null;
}

function ratesOf(prices: ModelPrice, requestSize: number): Rates {
  const rate = (key: string) => {
    const price = prices[key];
    if (typeof price !== "object") return price;
    return price.tiers.findLast(({ start }) => requestSize > start)?.price ?? price.base;
  };
  const input = rate("input_mtok") ?? 0;
  const cacheWrite = rate("cache_write_mtok") ?? input;
  return {
    input,
    output: rate("output_mtok") ?? 0,
    cacheRead: rate("cache_read_mtok") ?? input,
    cacheWrite,
    cacheWriteHour: rate("cache_write_1h_mtok") ?? cacheWrite,
  };
}

function whenOf({ constraint }: ConditionalPrice): (at: number) => boolean {
  if (!constraint) return () => true;
  if (constraint.type === "start_date") {
    const start = Date.parse(constraint.start_date);
    return (at) => at >= start;
  }
  const clock = (time: string) => Date.parse(`1970-01-02T${time}`) % DAY;
  const [from, to] = [clock(constraint.start_time), clock(constraint.end_time)];
  return (at) => (to < from ? at % DAY >= from || at % DAY < to : at % DAY >= from && at % DAY < to);
}

/** The library prices one response at a time, which is too slow for a history; its tables are read here. */
function listedTariff({ model, provider }: PriceCalculation): Tariff {
  const terms = (Array.isArray(model.prices) ? model.prices : [{ prices: model.prices }]).map((term) => ({
    prices: term.prices,
    holds: whenOf(term),
  }));
  const prices = terms.flatMap((term) => Object.values(term.prices));
  return {
    provider: provider.id,
    steps: prices.flatMap((price) => (typeof price === "object" ? price.tiers.map(({ start }) => start) : [])),
    ratesFor: (at, size) => ratesOf((terms.findLast(({ holds }) => holds(at)) ?? terms[0])?.prices ?? {}, size),
  };
}

/** The whole name wins, then the longest start of it that ends in `*`. */
function overrideOf(model: string, overrides: readonly Price[]): Price | undefined {
  const names = namesOf(model);
  const starts = overrides.filter((price) => price.model.endsWith("*")).sort((a, b) => b.model.length - a.model.length);
  return (
    names.map((name) => overrides.find((price) => price.model === name)).find(Boolean) ??
    starts.find((price) => names.some((name) => name.startsWith(price.model.slice(0, -1))))
  );
}

export function tariffOf(model: string, overrides: readonly Price[]): Tariff | null {
  const name = model.trim().toLowerCase();
  const [found, own] = [listed(name), overrideOf(name, overrides)];
  if (!own) return found && listedTariff(found);
  return { provider: own.provider ?? found?.provider.id ?? null, steps: [], ratesFor: () => own };
}
