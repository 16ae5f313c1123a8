import { byRank } from "../../search/ranking.ts";
import type { Listing } from "../../view/news.ts";

const matchesIn = ({ counts }: Listing) => counts.here + counts.elsewhere;

/** One listing out of several machines' answers to the same search. `awaited`: a further answer is due soon. */
export function joinListings(local: Listing, others: readonly Listing[], awaited: boolean): Listing {
  const all = [local, ...others];
  const matching = all.filter((listing) => matchesIn(listing) > 0);
  // A machine with no exact match loosens the query, and its rows are wanted only if no machine has better.
  const lead = matching.find(({ loosened }) => loosened === null) ?? matching[0] ?? local;
  const kept = all.filter((listing) => matchesIn(listing) === 0 || listing.shownQuery === lead.shownQuery);
  const sum = (name: keyof Listing["counts"]) => kept.reduce((total, { counts }) => total + (counts[name] ?? 0), 0);
  const rows = kept.flatMap((listing) => listing.rows).sort((a, b) => byRank(a.rank ?? [], b.rank ?? []));
  const done = !awaited && local.done;
  const { limit, reach } = local.request;
  return {
    ...lead,
    request: local.request,
    rows: rows.slice(0, Math.max(limit, rows.findIndex(({ session }) => session.key === reach) + 1)),
    counts: {
      here: sum("here"),
      elsewhere: sum("elsewhere"),
      similar: sum("similar"),
      meaning: sum("meaning"),
      folded: sum("folded"),
      hidden: sum("hidden"),
      searched: sum("searched"),
    },
    settled: done || (!awaited && local.settled),
    done,
    suggestions:
      matching.length > 0 ? [] : (all.find(({ suggestions }) => suggestions.length > 0) ?? local).suggestions,
    meaning: all.find(({ meaning }) => meaning)?.meaning,
    fault: all.find(({ fault }) => fault !== null)?.fault ?? null,
  };
}
