/** The sessions that are in scope and match the query. */

import { refuseTogether, type Values } from "../command/options.ts";
import type { MATCHING } from "../command/shared-options.ts";
import { pluralize } from "../model/amounts.ts";
import type { Session } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import type { History } from "../search/history.ts";
import { RegexMatcher } from "../search/regex-matcher.ts";
import { FIRST_MATCH } from "./first-match.ts";
import { createScopeFilter, describeWiderScope, getScopeFolder, listSessionsInScope, type Scope } from "./scope.ts";
import { mapSessions } from "./session-tasks.ts";
import { mentionUnknownFormats } from "./unknown-formats.ts";

export type SessionSelection = Scope & Values<typeof MATCHING>;
export type SelectedSession = Readonly<{ session: Session; matched: string | null }>;

export class EmptySelectionError extends UserError {}

export function createMatcher(pattern: string): RegexMatcher {
  if (pattern === "") throw new UserError("The pattern is empty. Give some text to look for.");
  return new RegexMatcher(pattern);
}

export async function selectSessions(
  values: SessionSelection,
  history: History,
  now: number,
  most?: number,
): Promise<SelectedSession[]> {
  return filterByQuery(listSessionsInScope(values, history, now), values, history, most);
}

/** Applies `-q`, which comes after every other filter and after `-n`. */
export async function filterByQuery(
  sessions: readonly Session[],
  values: Values<typeof MATCHING>,
  history: History,
  most = Number.POSITIVE_INFINITY,
): Promise<SelectedSession[]> {
  if (values.query === undefined || values.query === "")
    return sessions.slice(0, most).map((session) => ({ session, matched: null }));
  refuseTogether(values, "raw_search", ["prompt_only"]);
  const kinds = values.prompt_only ? (["user"] as const) : undefined;
  const query = { pattern: values.query, kinds, raw: values.raw_search };
  const selected: SelectedSession[] = [];
  for (const [session, matched] of mapSessions(history, sessions, FIRST_MATCH, query))
    if (matched !== null && selected.push({ session, matched }) >= most) break;
  return selected;
}

/** Counts the sessions that `--here` would add to the default scope. Outside a repository there are none. */
export async function countElsewhereInRepository(values: SessionSelection, history: History, now: number) {
  if (history.getFolder(history.context.host.cwd).repository === null) return 0;
  const isInFolder = createScopeFilter({ subagents: true }, history, now);
  const inRepository = listSessionsInScope({ ...values, here: true, limit: 0 }, history, now);
  const others = inRepository.filter((session) => !isInFolder(session));
  return (await filterByQuery(others, values, history)).length;
}

export function formatWiderScopeHint(count: number, where: string): string {
  return `No sessions found. ${pluralize(count, "is", "are")} ${where}.`;
}

async function suggestWiderScope(values: SessionSelection, history: History, now: number): Promise<string> {
  const narrow = values.here || getScopeFolder(values, history.context.host) !== null;
  const everywhere = { ...values, all: true, here: false, dir: undefined };
  const wider: [SessionSelection | false, string][] = [
    [narrow && everywhere, `in other folders: ${describeWiderScope(values)}`],
    [
      !values.subagents && { ...everywhere, subagents: true },
      `among subagents: ${narrow ? `${describeWiderScope(values)}, with` : "add"} --subagents`,
    ],
    [{ all: true, query: values.query, prompt_only: values.prompt_only }, "outside these filters: use -a alone"],
  ];
  for (const [selection, how] of values.raw_search ? [] : wider) {
    const count = selection ? (await selectSessions(selection, history, now)).length : 0;
    if (count > 0) return formatWiderScopeHint(count, how);
  }
  return "No sessions found.";
}

/** Says that nothing was selected, what a wider scope would give, and whether there is history that `ah` cannot read. */
export async function explainEmptySelection(values: SessionSelection, history: History, now: number): Promise<string> {
  return (await suggestWiderScope(values, history, now)) + (await mentionUnknownFormats(history));
}
