/** A copied call belongs to the original session. Where no record marks the copy, it is found by its time. */
import type { Time } from "../model/event.ts";
import { groupBy } from "../model/group-by.ts";
import type { Session } from "../model/session.ts";

/** `text` distinguishes calls that have the same time. */
type TimedItem = Readonly<{ session: Session; at: Time; text: string | null }>;

/**
 * A copy has the original's start time and continues after it, so of two sessions that began together, the first to end
 * is the original.
 */
function compareAges(a: Session, b: Session): number {
  return a.createdAt - b.createdAt || a.modifiedAt - b.modifiedAt || a.key.localeCompare(b.key);
}

/** Where several sessions of one folder have an item with the same time and text, keeps only the oldest session's. */
export function dropCopiedItems<Item>(items: readonly Item[], describe: (item: Item) => TimedItem): Item[] {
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
