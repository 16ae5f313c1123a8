import { compareRanks } from "../../search/ranking.ts";
import type { Listing } from "../../view/protocol.ts";

/** Merges several machines' answers to the same search. `awaited` means that another answer is due soon. */
export function joinListings(local: Listing, others: readonly Listing[], awaited: boolean): Listing {
  const all = [local, ...others];
  const sum = (name: keyof Listing["counts"]) => all.reduce((total, { counts }) => total + counts[name], 0);
  const rows = all.flatMap((listing) => listing.rows).sort((a, b) => compareRanks(a.rank ?? [], b.rank ?? []));
  const done = !awaited && local.done;
  const { limit, reach } = local.request;
  return {
    ...local,
    rows: rows.slice(0, Math.max(limit, rows.findIndex(({ session }) => session.key === reach) + 1)),
    counts: {
      here: sum("here"),
      elsewhere: sum("elsewhere"),
      folded: sum("folded"),
      hidden: sum("hidden"),
      searched: sum("searched"),
    },
    understood: [...new Set(all.flatMap((listing) => (listing.rows.length > 0 ? listing.understood : [])))],
    settled: done || (!awaited && local.settled),
    done,
    suggestions: rows.length > 0 ? [] : (all.find(({ suggestions }) => suggestions.length > 0) ?? local).suggestions,
    meaning: all.find(({ meaning }) => meaning)?.meaning,
    fault: all.find(({ fault }) => fault !== null)?.fault ?? null,
  };
}
