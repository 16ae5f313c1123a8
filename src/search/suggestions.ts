/** When nothing matches, suggests the same query without one restriction, if that finds something. */
import { pluralize } from "../model/amounts.ts";
import type { Resumable } from "../model/resumable.ts";
import { CompiledQuery, type SearchContext } from "./compiled-query.ts";
import { formatQuery, type Query, type Term } from "./query.ts";
import { Ranking, type RankingOptions } from "./ranking.ts";

export type Suggestion = Readonly<{ label: string; query: string }>;

/** `searched` is how many session trees passed the filters. */
export type Advice = Readonly<{ searched: number; suggestions: readonly Suggestion[] }>;

type Variant = Pick<Query, "clauses" | "within"> & Readonly<{ change: string }>;

function listVariants({ clauses, within }: Query): Variant[] {
  const lifted = clauses
    .filter((clause) => clauses.length > 1 && clause.every((term) => term.negated || term.type === "filter"))
    .map((clause) => ({
      clauses: clauses.filter((other) => other !== clause),
      within,
      change: `without ${formatQuery({ clauses: [clause], within: [] })}`,
    }));
  const elsewhere: Variant =
    within.length > 0
      ? { clauses, within: [], change: `without ${formatQuery({ clauses: [], within })}` }
      : { clauses, within: ["thinking"], change: "in the agents' thinking" };
  return clauses.flat().some((term) => term.type !== "filter") ? [...lifted, elsewhere] : lifted;
}

/** Suggests a query that shows the matching hidden sessions. */
export function suggestHidden({ clauses, within }: Query, count: number): Suggestion {
  const hidden: Term = { type: "filter", key: "is", values: ["hidden"], negated: false };
  const label = clauses.length > 0 ? `${pluralize(count, "match", "matches")} among hidden sessions` : "Show them";
  return { label, query: formatQuery({ clauses: [...clauses, [hidden]], within }) };
}

export function* adviseOnNoMatch(
  compiled: CompiledQuery,
  context: SearchContext,
  order: RankingOptions,
): Resumable<Advice> {
  const { history, trees, now } = context;
  let searched = 0;
  for (const tree of trees)
    if (!tree.session.promptsOnly && !order.isExcluded?.(tree) && (yield* compiled.search.passesFilters(tree)))
      searched += 1;
  const suggestions: Suggestion[] = [];
  for (const variant of listVariants(compiled.query)) {
    const query = formatQuery(variant);
    const ranking = new Ranking(new CompiledQuery(query, history, now, { exact: compiled.isExact }), context, order);
    yield* ranking.run();
    if (ranking.count > 0)
      suggestions.push({ label: `${pluralize(ranking.count, "match", "matches")} ${variant.change}`, query });
  }
  return { searched, suggestions };
}
