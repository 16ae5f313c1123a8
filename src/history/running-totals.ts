/** Applies the agents' own running totals to priced usage. */
import { priceUsage, type Tariff } from "../insights/usage/rates.ts";
import type { UsageRecord } from "../insights/usage/record.ts";
import { isEmpty, type Reconciled, reconcile, type Spending } from "../insights/usage/running-totals.ts";
import { sumTokens } from "../insights/usage/totals.ts";
import { groupBy } from "../model/group-by.ts";
import type { Session } from "../model/session.ts";
import type { StoredTotal } from "../store/usage.ts";
import { identifyModel } from "./model-names.ts";

/** How the running total of one model changes the records of one session and its subagents. */
export type Adjustment = Reconciled &
  Readonly<{
    model: string;
    /** The remainder was spent by this session, and is counted nowhere else. */
    ownsRemainder: boolean;
  }>;

const identify = ({ model }: Readonly<{ model: string | null }>) => identifyModel(model ?? "");

function addUp(totals: readonly StoredTotal[]) {
  const sum = (name: keyof Spending | "costUsd") =>
    totals.some((total) => total[name] === null) ? null : totals.reduce((all, total) => all + (total[name] ?? 0), 0);
  const tokens = {
    input: sum("input"),
    output: sum("output"),
    cacheRead: sum("cacheRead"),
    cacheWrite: sum("cacheWrite"),
  };
  return { ...tokens, webSearches: sum("webSearches") ?? 0, costUsd: sum("costUsd") };
}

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
    const reconciled = reconcile(addUp(parts), responses, price);
    // The user's own price wins, and without any price there is nothing to charge the later responses at.
    const isUsable = tariff ? !tariff.isOwn : reconciled.isComplete;
    adjustments.set(name, {
      ...reconciled,
      scale: isUsable ? reconciled.scale : null,
      model,
      ownsRemainder: ownsRemainder && !isEmpty(reconciled.remainder),
    });
  }
  return adjustments;
}

export function applyAdjustments(
  record: UsageRecord,
  adjustments: ReadonlyMap<string, Adjustment> | undefined,
): UsageRecord {
  const adjustment = adjustments?.get(identify(record));
  if (!adjustment) return record;
  const { scale, isComplete, ownsRemainder } = adjustment;
  const partial = record.partial && !(isComplete && ownsRemainder);
  if (scale === null) return { ...record, partial };
  const costUsd = (record.costUsd ?? sumTokens(record)) * scale;
  const basis = isComplete && { recorded: true, estimatedFrom: null, unpricedFees: [] };
  return { ...record, partial, costUsd, ...basis };
}
