/** Priced usage. Importing this file loads the price list, so import it lazily. */
import { priceUsage, type Tariff } from "../insights/usage/rates.ts";
import type { UsageRecord } from "../insights/usage/record.ts";
import { groupBy } from "../model/group-by.ts";
import type { Session } from "../model/session.ts";
import type { Period } from "../model/time-spec.ts";
import type { Family } from "../search/catalog.ts";
import type { History } from "../search/history.ts";
import { listRunningTotals, listUnlistedUsage, modelsIn, type UsageSum, usageSums } from "../store/usage.ts";
import { branchOf } from "./branch.ts";
import { sessionNamed } from "./named.ts";
import { tariffOf } from "./price-list.ts";
import { type Adjustment, adjust, findAdjustments } from "./running-totals.ts";
import { scopeTest } from "./scope.ts";
import { ALL_TIME, type UsageScope, usagePeriod } from "./usage-period.ts";

export type UsageInScope = Readonly<{
  period: Period;
  /** The sessions that pass the filters, each with its subagents, newest first. Some have no usage in the period. */
  families: readonly Family[];
  records: readonly UsageRecord[];
}>;

type User = Readonly<{ session: Session; member: Session; project: string }>;
type FindTariff = (model: string | null) => Tariff | null;

function createRecord({ session, member, project }: User, sum: UsageSum, findTariff: FindTariff): UsageRecord {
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

function priceResponses(history: History, families: readonly Family[], period: Period, findTariff: FindTariff) {
  const { index } = history;
  const users = new Map<number, User>();
  for (const { session, members } of families) {
    const project = history.projectOf(session);
    for (const member of members) users.set(member.row, { session, member, project });
  }
  for (const [source, parent] of listUnlistedUsage(index, [...users.keys()])) {
    const user = users.get(parent);
    if (user) users.set(source, user);
  }
  const sources = [...users.keys()];
  const steps = [...new Set(modelsIn(index, sources).flatMap((model) => findTariff(model)?.steps ?? []))];
  return usageSums(index, sources, period, steps).flatMap((sum) => {
    const user = users.get(sum[0]);
    return user ? createRecord(user, sum, findTariff) : [];
  });
}

/** The result is keyed by the row of each top-level session. A running total cannot be split by period or subtree. */
function readAdjustments(history: History, families: readonly Family[], findTariff: FindTariff) {
  const whole = [...new Set(families.map(({ session }) => history.catalog.familyOf(session)))];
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
function priceRemainder(user: User, { model, remainder }: Adjustment, findTariff: FindTariff): UsageRecord {
  const { input, output, cacheRead, cacheWrite, webSearches } = remainder;
  const { row, modifiedAt } = user.session;
  const sum: UsageSum = [
    row,
    model,
    modifiedAt,
    0,
    0,
    input,
    output,
    cacheRead,
    cacheWrite,
    0,
    null,
    null,
    webSearches,
    0,
  ];
  return createRecord(user, sum, findTariff);
}

/** Returns the usage of these session trees, counting each response once. */
export function recordsOf(history: History, families: readonly Family[], period = ALL_TIME): UsageRecord[] {
  const tariffs = new Map<string | null, Tariff | null>([[null, null]]);
  const findTariff: FindTariff = (model) => {
    if (model !== null && !tariffs.has(model)) tariffs.set(model, tariffOf(model, history.context.settings.prices));
    return tariffs.get(model) ?? null;
  };
  const records = priceResponses(history, families, period, findTariff);
  const adjustments = readAdjustments(history, families, findTariff);
  if (adjustments.size === 0) return records;
  for (const { session } of families) {
    if (session.modifiedAt < period.start || session.modifiedAt >= period.end) continue;
    for (const adjustment of adjustments.get(session.row)?.values() ?? []) {
      if (!adjustment.ownsRemainder) continue;
      records.push(
        priceRemainder({ session, member: session, project: history.projectOf(session) }, adjustment, findTariff),
      );
    }
  }
  return records.map((record) => adjust(record, adjustments.get(history.catalog.familyOf(record.session).session.row)));
}

/** A subagent whose parent is gone is the root of its own tree, so that its usage still counts. */
function familiesIn(scope: UsageScope, history: History, now: number, period: Period): Family[] {
  const timeless = { ...scope, since: undefined, until: undefined };
  const holds = scopeTest(timeless, history, now);
  const holdsAlone = scopeTest({ ...timeless, subagents: true }, history, now);
  const families = history.catalog.families.filter(({ session }) => (session.subagent ? holdsAlone : holds)(session));
  if (!scope.limit) return families;
  const overlaps = ({ createdAt, modifiedAt }: Session) => createdAt < period.end && modifiedAt >= period.start;
  return families.filter(({ members }) => members.some(overlaps)).slice(0, scope.limit);
}

/** The filters choose sessions. The period, and `model`, then choose among their responses. */
export function usageIn(
  scope: UsageScope & { session?: string },
  history: History,
  now: number,
  period = usagePeriod(scope, now),
): UsageInScope {
  const families =
    scope.session === undefined
      ? familiesIn(scope, history, now, period)
      : [branchOf(history, sessionNamed(scope.session, history, scope.agent))];
  const records = recordsOf(history, families, period);
  const wanted = scope.model?.toLowerCase();
  return {
    period,
    families,
    records: wanted ? records.filter(({ model }) => model?.toLowerCase().includes(wanted)) : records,
  };
}
