import type { Session } from "../model/session.ts";
import type { SessionTree } from "./catalog.ts";
import type { Query } from "./query.ts";

const SHORTEST_ID_PREFIX = 8;

/** The session trees with a session whose id starts with the query. */
export function findNamedById({ clauses }: Pick<Query, "clauses">, trees: readonly SessionTree[]): SessionTree[] {
  const [term, ...others] = clauses.flat().filter(({ type }) => type !== "filter");
  if (term?.type !== "text" || term.negated || others.length > 0 || term.text.length < SHORTEST_ID_PREFIX) return [];
  const typed = term.text.toLowerCase();
  const isNamed = ({ id }: Session) => id.charAt(0).toLowerCase() === typed[0] && id.toLowerCase().startsWith(typed);
  return trees.filter(({ members }) => members.some(isNamed));
}
