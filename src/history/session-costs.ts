/** The cost of one session at a time. Importing this file loads the price list. */

import { explainCaveats } from "../insights/usage/format.ts";
import type { UsageRecord } from "../insights/usage/record.ts";
import { type Caveats, getKnownCost, sumUsageRecords } from "../insights/usage/totals.ts";
import { groupBy } from "../model/group-by.ts";
import type { Session } from "../model/session.ts";
import type { History } from "../search/history.ts";
import { readUsageRecords } from "./usage-records.ts";

export type SessionCost = Caveats & Readonly<{ usd: number | null }>;

export function readSubtreeUsage(history: History, session: Session): UsageRecord[] {
  return readUsageRecords(history, [history.catalog.getSubtree(session)]);
}

/** `note` is called once for each caveat, the first time that a session with that caveat is looked up. */
export function createCostLookup(history: History, rolledUp: boolean, note: (text: string) => void) {
  const records = readUsageRecords(history, history.catalog.trees);
  const own = groupBy(records, ({ session, subagent }) => (subagent ?? session).key);
  const told = new Set<string>();
  return (session: Session): SessionCost => {
    const members = rolledUp ? history.catalog.getSubtree(session).members : [session];
    const totals = sumUsageRecords(members.flatMap(({ key }) => own.get(key) ?? []));
    const { caveats } = totals;
    const filterUnreported = (names: readonly string[]) => names.filter((name) => !told.has(name) && told.add(name));
    const newCaveats = {
      ...caveats,
      unpriced_models: filterUnreported(caveats.unpriced_models),
      unpriced_fees: filterUnreported(caveats.unpriced_fees),
      estimated_models: filterUnreported(caveats.estimated_models),
    };
    for (const text of explainCaveats(newCaveats)) note(text);
    return { usd: getKnownCost(totals), ...caveats };
  };
}
