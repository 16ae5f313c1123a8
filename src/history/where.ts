/** `--where`: the browser's query language, as a filter. Nothing is ranked, so every word must match. */

import { parseAgentId } from "../agents/roots.ts";
import { runToCompletion } from "../model/resumable.ts";
import type { Session } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import type { History } from "../search/history.ts";
import { checkQuery, listFilterValues, parseQuery } from "../search/query.ts";
import { Search } from "../search/search.ts";

export function createWhereFilter(text: string, history: History, now: number): (session: Session) => boolean {
  checkQuery(text, { strict: true });
  const query = parseQuery(text);
  if (query.clauses.length === 0)
    throw new UserError("--where needs words or filters, as in: --where 'edited:auth.ts is:errored'");
  for (const name of listFilterValues(query, "agent")) parseAgentId(name, history.context.settings);
  const search = new Search(query, history, now);
  const { catalog } = history;
  return (session) =>
    runToCompletion(search.matches(session.subagent ? catalog.getSubtree(session) : catalog.getTree(session)));
}
