/** A copied call belongs to the original session. Where no record marks the copy, the call's time gives it away. */
import type { Time } from "../model/event.ts";
import { groupBy } from "../model/group-by.ts";
import type { Session } from "../model/session.ts";

/** `text` tells apart the calls of one moment. */
type Held = Readonly<{ session: Session; at: Time; text: string | null }>;

/** A copy keeps the original's start and goes on after it, so of two that began together, the first to end is the original. */
function compareAges(a: Session, b: Session): number {
  return a.createdAt - b.createdAt || a.modifiedAt - b.modifiedAt || a.key.localeCompare(b.key);
}

/** Of the items that several sessions of one folder hold for the same moment and text, keeps those of the oldest. */
export function keepFirstHolder<Item>(items: readonly Item[], describe: (item: Item) => Held): Item[] {
  const all = items.map((item) => ({ item, ...describe(item) }));
  const timed = all.filter(({ at }) => at !== null);
  const groups = groupBy(timed, ({ session, at, text }) => JSON.stringify([session.cwd, at, text]));
  const copies = new Set(
    [...groups.values()].flatMap((group) => {
      const [original] = group.map(({ session }) => session).sort(compareAges);
      return group.filter(({ session }) => session !== original);
    }),
  );
  return all.filter((held) => !copies.has(held)).map(({ item }) => item);
}
