/** Priced usage. Importing this file loads the price list, so import it lazily. */
import { costOf, savingOf } from "../../insights/usage/rates.ts";
import type { UsageRecord } from "../../insights/usage/record.ts";
import type { Session } from "../../model/session.ts";
import type { Period } from "../../model/time-spec.ts";
import type { Family } from "../../search/catalog.ts";
import type { History } from "../../search/history.ts";
import { modelsIn, usageSums } from "../../store/usage.ts";
import { branchOf } from "../sessions/branch.ts";
import { sessionNamed } from "../sessions/named.ts";
import { scopeTest } from "../sessions/scope.ts";
import { ALL_TIME, type UsageScope, usagePeriod } from "./period.ts";
import { tariffOf } from "./price-list.ts";

export type UsageInScope = Readonly<{
  period: Period;
  /** The sessions that the filters leave, each with its subagents, newest first. Some have no usage in the period. */
  families: readonly Family[];
  records: readonly UsageRecord[];
}>;

/** What the members of these families used, each response once. */
export function recordsOf(history: History, families: readonly Family[], period = ALL_TIME): UsageRecord[] {
  const users = new Map<number, { session: Session; member: Session; project: string }>();
  for (const { session, members } of families) {
    const project = history.projectOf(session);
    for (const member of members) users.set(member.row, { session, member, project });
  }
  const sources = [...users.keys()];
  const { prices } = history.context.settings;
  const tariffs = new Map(modelsIn(history.index, sources).map((model) => [model, tariffOf(model, prices)]));
  const steps = [...new Set([...tariffs.values()].flatMap((tariff) => tariff?.steps ?? []))];
  return usageSums(history.index, sources, period, steps).flatMap((sum) => {
    const [source, model, at, size, responses, input, output, cacheRead, cacheWrite, cacheWriteHour, recorded] = sum;
    const user = users.get(source);
    if (!user) return [];
    const { session, member, project } = user;
    const tariff = model === null ? null : tariffs.get(model);
    const rates = tariff?.ratesFor(at, size);
    const billed = { input, output, cacheRead, cacheWrite, cacheWriteHour };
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
      costUsd: recorded ?? (rates ? costOf(billed, rates) : null),
      recorded: recorded !== null,
      savedUsd: rates ? savingOf(billed, rates) : 0,
    };
  });
}

/** A subagent whose parent is gone heads a family of its own, so that what it used still counts. */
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
