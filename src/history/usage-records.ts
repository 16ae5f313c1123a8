/** Priced usage. Importing this file loads the price list, so import it lazily. */
import { priceUsage, type Tariff } from "../insights/usage/rates.ts";
import type { UsageRecord } from "../insights/usage/record.ts";
import { groupBy } from "../model/group-by.ts";
import { memoize } from "../model/memoize.ts";
import type { Session } from "../model/session.ts";
import type { Period } from "../model/time-spec.ts";
import type { SessionTree } from "../search/catalog.ts";
import type { History } from "../search/history.ts";
import {
  listRunningTotals,
  listUnlistedUsage,
  listUsageModels,
  readUsageSums,
  type SumPeriod,
  type UsageSum,
} from "../store/usage.ts";
import { resolveSession } from "./find-session.ts";
import { findModelTariff } from "./price-list.ts";
import { type Adjustment, applyAdjustments, findAdjustments } from "./running-totals.ts";
import { createScopeFilter } from "./scope.ts";
import { ALL_TIME, parseUsagePeriod, type UsageScope } from "./usage-period.ts";

export type UsageInScope = Readonly<{
  period: Period;
  /** The sessions that pass the filters, each with its subagents, newest first. Some have no usage in the period. */
  trees: readonly SessionTree[];
  records: readonly UsageRecord[];
}>;

type UsageOwner = Readonly<{ session: Session; member: Session; project: string }>;
type FindTariff = (model: string | null) => Tariff | null;

function createRecord({ session, member, project }: UsageOwner, sum: UsageSum, findTariff: FindTariff): UsageRecord {
  const [, model, at, size, responses, input, output, cacheRead, cacheWrite, cacheWriteHour, ...rest] = sum;
  const [recordedUsd, tier, webSearches, partial] = rest;
  const tariff = findTariff(model);
  const billed = { input, output, cacheRead, cacheWrite, cacheWriteHour, webSearches };
  const listed = priceUsage(billed, tariff, { at, size, tier });
  const recorded = recordedUsd !== null;
  return {
    session,
    subagent: member.subagent ? member : null,
    subagentType: member.subagentType ?? null,
    agent: member.agent,
    project,
    model,
    provider: tariff?.provider ?? null,
    at,
    responses,
    input,
    output,
    cacheRead,
    cacheWrite,
    webSearches,
    partial: partial === 1,
    costUsd: recordedUsd ?? listed.costUsd,
    recorded,
    estimatedFrom: recorded ? null : listed.estimatedFrom,
    unpricedFees: recorded ? [] : listed.unpricedFees,
    savedUsd: listed.savedUsd,
  };
}

function priceResponses(history: History, trees: readonly SessionTree[], period: SumPeriod, findTariff: FindTariff) {
  const { index } = history;
  const users = new Map<number, UsageOwner>();
  for (const { session, members } of trees) {
    const project = history.getProjectName(session);
    for (const member of members) users.set(member.row, { session, member, project });
  }
  for (const [source, parent] of listUnlistedUsage(index, [...users.keys()])) {
    const user = users.get(parent);
    if (user) users.set(source, user);
  }
  const sources = [...users.keys()];
  const steps = [...new Set(listUsageModels(index, sources).flatMap((model) => findTariff(model)?.steps ?? []))];
  return readUsageSums(index, sources, period, steps).flatMap((sum) => {
    const user = users.get(sum[0]);
    return user ? createRecord(user, sum, findTariff) : [];
  });
}

/** The result is keyed by the row of each top-level session. A running total cannot be split by period or subtree. */
function readAdjustments(history: History, trees: readonly SessionTree[], findTariff: FindTariff) {
  const whole = [...new Set(trees.map(({ session }) => history.catalog.getTree(session)))];
  const heads = whole.map(({ session }) => session.row);
  const totals = groupBy(listRunningTotals(history.index, heads), ({ source }) => source);
  const stating = whole.filter(({ session }) => totals.has(session.row));
  const records = groupBy(priceResponses(history, stating, ALL_TIME, findTariff), ({ session }) => session.row);
  const find = (session: Session) =>
    findAdjustments(session, totals.get(session.row) ?? [], records.get(session.row) ?? [], findTariff);
  return new Map(stating.map(({ session }) => [session.row, find(session)]));
}

/**
 * Prices the part of a running total that no response accounts for, such as titles and summaries. It is dated at the
 * session's end.
 */
function priceRemainder(user: UsageOwner, { model, remainder }: Adjustment, findTariff: FindTariff): UsageRecord {
  const { input, output, cacheRead, cacheWrite, webSearches } = remainder;
  const { row, modifiedAt } = user.session;
  const tokens = [input, output, cacheRead, cacheWrite] as const;
  return createRecord(user, [row, model, modifiedAt, 0, 0, ...tokens, 0, null, null, webSearches, 0], findTariff);
}

/** Returns the usage of these session trees, counting each response once. */
export function readUsageRecords(
  history: History,
  trees: readonly SessionTree[],
  period: SumPeriod = ALL_TIME,
): UsageRecord[] {
  const { prices } = history.context.settings;
  const findTariff: FindTariff = memoize((model) => (model === null ? null : findModelTariff(model, prices)));
  const records = priceResponses(history, trees, period, findTariff);
  const adjustments = readAdjustments(history, trees, findTariff);
  if (adjustments.size === 0) return records;
  for (const { session } of trees) {
    if (session.modifiedAt < period.start || session.modifiedAt >= period.end) continue;
    const owner = { session, member: session, project: history.getProjectName(session) };
    for (const adjustment of adjustments.get(session.row)?.values() ?? [])
      if (adjustment.ownsRemainder) records.push(priceRemainder(owner, adjustment, findTariff));
  }
  return records.map((record) =>
    applyAdjustments(record, adjustments.get(history.catalog.getTree(record.session).session.row)),
  );
}

/** A subagent whose parent is gone is the root of its own tree, so that its usage still counts. */
function listTreesInScope(scope: UsageScope, history: History, now: number, period: Period): SessionTree[] {
  const timeless = { ...scope, since: undefined, until: undefined };
  const holds = createScopeFilter(timeless, history, now);
  const holdsAlone = createScopeFilter({ ...timeless, subagents: true }, history, now);
  const trees = history.catalog.trees.filter(({ session }) => (session.subagent ? holdsAlone : holds)(session));
  if (!scope.limit) return trees;
  const overlaps = ({ createdAt, modifiedAt }: Session) => createdAt < period.end && modifiedAt >= period.start;
  return trees.filter(({ members }) => members.some(overlaps)).slice(0, scope.limit);
}

/** The filters choose sessions. The period, and `model`, then choose among their responses. */
export function readUsageInScope(
  scope: UsageScope & { session?: string },
  history: History,
  now: number,
  period: SumPeriod = parseUsagePeriod(scope, now),
): UsageInScope {
  const trees =
    scope.session === undefined
      ? listTreesInScope(scope, history, now, period)
      : [history.catalog.getSubtree(resolveSession(scope.session, history, scope.agent))];
  const records = readUsageRecords(history, trees, period);
  const wanted = scope.model?.toLowerCase();
  const isWanted = ({ model }: UsageRecord) => !wanted || model?.toLowerCase().includes(wanted);
  return { period, trees, records: records.filter(isWanted) };
}
