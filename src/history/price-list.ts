/** Prices from the user's settings, else from the list that is bundled. Nothing is fetched. */
import {
  type ConditionalPrice,
  calcPrice,
  findProvider,
  type ModelPrice,
  type PriceCalculation,
} from "@pydantic/genai-prices";
import type { Price } from "../config/settings.ts";
import type { PricedRequest, Rates, Tariff } from "../insights/usage/rates.ts";
import { groupBy } from "../model/group-by.ts";
import { DAY } from "../model/time-spec.ts";
import { findRelatedModel, identifyModel, stripModelName } from "./model-names.ts";

/** Providers whose models the price list cannot find by the model's name alone. */
const FURTHER_PROVIDERS = ["zai", "minimax", "mistral"];
/** The vendors whose price lists are searched for a new model's family. */
const MAKERS = ["anthropic", "openai", "google", "x-ai", "deepseek", "moonshotai", ...FURTHER_PROVIDERS];
/** Bedrock's names begin with the maker, or with a region and the maker. */
const BEDROCK_NAME = /(?:^|\/)((?:[a-z-]+\.)?(?:anthropic|amazon|meta|mistral|openai|deepseek|qwen)\.[^/[]+)/;

/** A model that runs on the user's machine, by its server's name or by a tag with its size, as in `deepseek-r1:7b`. */
const LOCAL_NAME = /^(?:ollama(?:_chat)?|lm[_-]?studio|llama\.?cpp)\/|:[\d.]+b\b/;

const listNameVariants = (model: string) => [...new Set([model, stripModelName(model)])];

function findListPrice(model: string): PriceCalculation | null {
  const bedrockName = BEDROCK_NAME.exec(model)?.[1];
  const onBedrock = bedrockName && calcPrice({}, bedrockName, { providerId: "aws" });
  if (onBedrock) return onBedrock;
  for (const providerId of [undefined, ...FURTHER_PROVIDERS]) {
    for (const name of listNameVariants(model)) {
      const found = calcPrice({}, name, { providerId });
      if (found) return found;
    }
  }
  return model.includes("/") ? calcPrice({}, model, { providerId: "openrouter" }) : null;
}

/** The entry of the nearest model of the same family, from the same seller where it has one. */
function estimateFromFamily(model: string): Tariff | null {
  const known = MAKERS.flatMap((providerId) => findProvider({ providerId })?.models.map(({ id }) => id) ?? []);
  const relative = findRelatedModel(model, known);
  const found = relative && (findListPrice(model.replace(stripModelName(model), relative)) ?? findListPrice(relative));
  return found ? { ...toTariff(found), estimatedFrom: relative } : null;
}

function toRates(prices: ModelPrice, requestSize: number): Rates {
  const getRate = (key: string) => {
    const price = prices[key];
    if (typeof price !== "object") return price;
    return price.tiers.findLast(({ start }) => requestSize > start)?.price ?? price.base;
  };
  const input = getRate("input_mtok") ?? 0;
  const cacheWrite = getRate("cache_write_mtok") ?? input;
  return {
    input,
    output: getRate("output_mtok") ?? 0,
    cacheRead: getRate("cache_read_mtok") ?? input,
    cacheWrite,
    cacheWriteHour: getRate("cache_write_1h_mtok") ?? cacheWrite,
  };
}

function createTimeCondition({ constraint }: ConditionalPrice): (at: number) => boolean {
  if (!constraint) return () => true;
  if (constraint.type === "start_date") {
    const start = Date.parse(constraint.start_date);
    return (at) => at >= start;
  }
  const parseTimeOfDay = (time: string) => Date.parse(`1970-01-02T${time}`) % DAY;
  const [from, to] = [parseTimeOfDay(constraint.start_time), parseTimeOfDay(constraint.end_time)];
  return (at) => (to < from ? at % DAY >= from || at % DAY < to : at % DAY >= from && at % DAY < to);
}

/** Picks the prices in force at a time. The earliest prices also apply to any time before them. */
function pickByTime(terms: readonly ConditionalPrice[]): (at: number) => ModelPrice | undefined {
  const tests = terms.map((term) => ({ prices: term.prices, holds: createTimeCondition(term) }));
  return (at) => (tests.findLast(({ holds }) => holds(at)) ?? tests[0])?.prices;
}

const listTerms = ({ prices }: PriceCalculation["model"]) => (Array.isArray(prices) ? prices : [{ prices }]);

/** The list has Claude's fast mode only as models of OpenRouter, which charges Anthropic's price for it. */
function findFastTerms({ model, provider }: PriceCalculation): ConditionalPrice[] {
  const name = `anthropic/${identifyModel(model.id).replace(/(\d)-(\d)/, "$1.$2")}-fast`;
  const found = provider.id === "anthropic" ? calcPrice({}, name, { providerId: "openrouter" }) : null;
  return found?.model.id === name ? listTerms(found.model) : [];
}

/** The library prices one response at a time, which is too slow for a history; its tables are read here. */
function toTariff(found: PriceCalculation): Tariff {
  const { model, provider } = found;
  const terms = listTerms(model);
  const fast = findFastTerms(found).map((term) => ({ ...term, when: { service_tier: "fast" } }));
  const variants = [...(model.price_variants ?? []), ...fast];
  const tiers = groupBy(variants, ({ when }) => Object.values(when).join());
  const standardAt = pickByTime(terms);
  const getRates = ({ at, size }: PricedRequest) => toRates(standardAt(at) ?? {}, size);
  const prices = [...terms, ...variants].flatMap((term) => Object.values(term.prices));
  const searches = terms.at(-1)?.prices.web_searches_kcount;
  return {
    provider: provider.id,
    isOwn: false,
    estimatedFrom: null,
    steps: prices.flatMap((price) => (typeof price === "object" ? price.tiers.map(({ start }) => start) : [])),
    webSearchUsd: typeof searches === "number" ? searches / 1000 : null,
    getRates,
    findTierRates(request) {
      const tierPrices = pickByTime(tiers.get(request.tier ?? "") ?? [])(request.at);
      if (!tierPrices) return null;
      const [rates, standard] = [toRates(tierPrices, request.size), getRates(request)];
      // An entry may leave out the rate for an hour's caching, which keeps its ratio to the rate for five minutes.
      const hourRatio = standard.cacheWrite > 0 ? standard.cacheWriteHour / standard.cacheWrite : 1;
      return tierPrices.cache_write_1h_mtok ? rates : { ...rates, cacheWriteHour: rates.cacheWrite * hourRatio };
    },
  };
}

/** An exact name wins, then the longest prefix pattern that ends in `*`. */
function findOverride(model: string, overrides: readonly Price[]): Price | undefined {
  const names = listNameVariants(model);
  const starts = overrides.filter((price) => price.model.endsWith("*")).sort((a, b) => b.model.length - a.model.length);
  return (
    names.map((name) => overrides.find((price) => price.model === name)).find(Boolean) ??
    starts.find((price) => names.some((name) => name.startsWith(price.model.slice(0, -1))))
  );
}

export function findModelTariff(model: string, overrides: readonly Price[]): Tariff | null {
  const name = model.trim().toLowerCase();
  const own = findOverride(name, overrides);
  if (!own && LOCAL_NAME.test(name)) return null;
  const found = findListPrice(name);
  const tariff = found && toTariff(found);
  if (!own) return tariff ?? estimateFromFamily(name);
  return {
    provider: own.provider ?? tariff?.provider ?? null,
    isOwn: true,
    estimatedFrom: null,
    steps: [],
    webSearchUsd: tariff?.webSearchUsd ?? null,
    getRates: () => own,
    findTierRates: () => null,
  };
}
