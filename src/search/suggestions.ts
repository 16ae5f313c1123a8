/** With no match: the same words with one restriction lifted, where that finds something. */
import { counted } from "../model/amounts.ts";
import type { Steps } from "../model/pausing.ts";
import type { Ground } from "./loosen.ts";
import { formatQuery, type Query, type Term } from "./query.ts";
import { Search } from "./search.ts";

export type Suggestion = Readonly<{ label: string; query: string }>;

type Variant = Pick<Query, "clauses" | "within"> & Readonly<{ change: string }>;

function variantsOf({ clauses, within }: Query): Variant[] {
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

/** The way to the hidden sessions that a query finds. */
export function amongHidden({ clauses, within }: Query, count: number): Suggestion {
  const hidden: Term = { type: "filter", key: "is", values: ["hidden"], negated: false };
  const label = clauses.length > 0 ? `${counted(count, "match", "matches")} among hidden sessions` : "Show them";
  return { label, query: formatQuery({ clauses: [...clauses, [hidden]], within }) };
}

export function* suggestionsFor(query: Query, { history, families, now }: Ground): Steps<Suggestion[]> {
  const suggestions: Suggestion[] = [];
  for (const variant of variantsOf(query)) {
    const search = new Search(variant, history, now);
    let count = 0;
    for (const family of families) if (yield* search.advance(family)) count += 1;
    const label = `${counted(count, "match", "matches")} ${variant.change}`;
    if (count > 0) suggestions.push({ label, query: formatQuery(variant) });
  }
  return suggestions;
}
