/** The cost of one session at a time. Importing this file loads the price list. */
import { groupsOf } from "../insights/usage/groups.ts";
import type { UsageRecord } from "../insights/usage/record.ts";
import { type Caveats, knownCost, totalOf } from "../insights/usage/totals.ts";
import { explainCaveats } from "../insights/usage/words.ts";
import type { Session } from "../model/session.ts";
import type { History } from "../search/history.ts";
import { branchOf } from "./branch.ts";
import { recordsOf } from "./usage-records.ts";

export type SessionCost = Caveats & Readonly<{ usd: number | null }>;

export function branchRecords(history: History, session: Session): UsageRecord[] {
  return recordsOf(history, [branchOf(history, session)]);
}

/** `note` is called once for each caveat, the first time that a session with that caveat is looked up. */
export function sessionCosts(history: History, rolledUp: boolean, note: (text: string) => void) {
  const groups = groupsOf(
    recordsOf(history, history.catalog.families),
    ({ session, subagent }) => (subagent ?? session).key,
  );
  const own = new Map(groups.map(({ key, records }) => [key, records]));
  const told = new Set<string>();
  return (session: Session): SessionCost => {
    const members = rolledUp ? branchOf(history, session).members : [session];
    const totals = totalOf(members.flatMap(({ key }) => own.get(key) ?? []));
    const { caveats } = totals;
    const keepNew = (names: readonly string[]) => names.filter((name) => !told.has(name) && told.add(name));
    const news = {
      ...caveats,
      unpriced_models: keepNew(caveats.unpriced_models),
      unpriced_fees: keepNew(caveats.unpriced_fees),
      estimated_models: keepNew(caveats.estimated_models),
    };
    for (const text of explainCaveats(news)) note(text);
    return { usd: knownCost(totals), ...caveats };
  };
}
