/**
 * An agent's running total covers a session with its subagents, its background requests and, after a fork, the original.
 * So it is never added to their responses. Its cost is shared out among them by their list prices.
 */
import { priceUsage, type Tariff } from "../insights/usage/rates.ts";
import type { TokenCounts, UsageRecord } from "../insights/usage/record.ts";
import { sumTokens } from "../insights/usage/totals.ts";
import { groupBy } from "../model/group-by.ts";
import type { Session } from "../model/session.ts";
import type { StoredTotal } from "../store/usage.ts";
import { identifyModel } from "./model-names.ts";

type Spending = TokenCounts & Readonly<{ webSearches: number }>;

/** How the running total of one model changes the records of one session and its subagents. */
export type Adjustment = Readonly<{
  model: string;
  /** What the total has beyond the responses. */
  remainder: Spending;
  /** The remainder was spent by this session, and is counted nowhere else. */
  ownsRemainder: boolean;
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

const isEmpty = (spending: Spending) => Object.values(spending).every((count) => count === 0);

/** `records` are the model's responses in the session and its subagents, at the list prices that `price` gives too. */
function reconcile(
  totals: readonly StoredTotal[],
  records: readonly UsageRecord[],
  price: (spending: Spending) => number,
) {
  // A count is null if the agent omits it.
  const addUp = (name: keyof Spending | "costUsd") =>
    totals.some((total) => total[name] === null) ? null : totals.reduce((all, total) => all + (total[name] ?? 0), 0);
  const costUsd = addUp("costUsd");
  const used = mapCounts((kind) => records.reduce((sum, record) => sum + record[kind], 0));
  const remainder = mapCounts((kind) => Math.max(0, (addUp(kind) ?? 0) - used[kind]));
  const later = mapCounts((kind) => Math.max(0, used[kind] - (addUp(kind) ?? used[kind])));
  const listed = records.reduce((sum, record) => sum + (record.costUsd ?? price(record)), price(remainder));
  const scale = costUsd !== null && listed > 0 ? (costUsd + price(later)) / listed : null;
  return { remainder, isComplete: isEmpty(later), scale };
}

const identify = ({ model }: Readonly<{ model: string | null }>) => identifyModel(model ?? "");

/** The result is keyed by `identifyModel`. `records` must cover all usage of the session and its subagents. */
export function findAdjustments(
  session: Session,
  totals: readonly StoredTotal[],
  records: readonly UsageRecord[],
  findTariff: (model: string | null) => Tariff | null,
): Map<string, Adjustment> {
  const [used, stated] = [groupBy(records, identify), groupBy(totals, identify)];
  // A relay may answer under another name than the one that was asked for, which would count its tokens twice.
  const namesAgree = [...used.keys()].every((name) => stated.has(name));
  const ownsRemainder = namesAgree && session.forkedFrom === null && !totals.some(({ isInherited }) => isInherited);
  const adjustments = new Map<string, Adjustment>();
  for (const [name, parts] of stated) {
    const responses = used.get(name) ?? [];
    const model = responses[0]?.model ?? parts[0]?.model ?? name;
    const tariff = findTariff(model);
    const price = (spending: Spending) =>
      priceUsage({ ...spending, cacheWriteHour: 0 }, tariff, { at: session.modifiedAt, size: 0 }).costUsd ??
      sumTokens(spending);
    const reconciled = reconcile(parts, responses, price);
    // The user's own price wins, and without any price there is nothing to charge the later responses at.
    const isUsable = tariff ? !tariff.isOwn : reconciled.isComplete;
    const scale = isUsable ? reconciled.scale : null;
    const hasRemainder = !isEmpty(reconciled.remainder);
    adjustments.set(name, { ...reconciled, scale, model, ownsRemainder: ownsRemainder && hasRemainder });
  }
  return adjustments;
}

export function applyAdjustments(record: UsageRecord, adjustments?: ReadonlyMap<string, Adjustment>): UsageRecord {
  const adjustment = adjustments?.get(identify(record));
  if (!adjustment) return record;
  const { scale, isComplete, ownsRemainder } = adjustment;
  const partial = record.partial && !(isComplete && ownsRemainder);
  if (scale === null) return { ...record, partial };
  const costUsd = (record.costUsd ?? sumTokens(record)) * scale;
  const basis = isComplete && { recorded: true, estimatedFrom: null, unpricedFees: [] };
  return { ...record, partial, costUsd, ...basis };
}
