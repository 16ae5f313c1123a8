/** The cost of one session at a time. Importing this file loads the price list. */
import { groupsOf } from "../../insights/usage/groups.ts";
import type { UsageRecord } from "../../insights/usage/record.ts";
import { knownCost, totalOf } from "../../insights/usage/totals.ts";
import { lowerBoundNote } from "../../insights/usage/words.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { branchOf } from "../sessions/branch.ts";
import { recordsOf } from "./records.ts";

export type SessionCost = Readonly<{ usd: number | null; unpriced: readonly string[] }>;

export function branchRecords(history: History, session: Session): UsageRecord[] {
  return recordsOf(history, [branchOf(history, session)]);
}

/** `note` hears of each model without a price once, when a session that used it is asked for. */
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
    const news = totals.unpriced.filter((model) => !told.has(model));
    for (const model of news) told.add(model);
    if (news.length > 0) note(lowerBoundNote(news));
    return { usd: knownCost(totals), unpriced: totals.unpriced };
  };
}
