/** The sessions that are in scope and match the query. */

import { exclude, type Values } from "../command/options.ts";
import type { MATCHING } from "../command/shared-options.ts";
import { counted } from "../model/amounts.ts";
import { oneLine } from "../model/safe-text.ts";
import type { Session } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import type { History } from "../search/history.ts";
import { Matcher } from "../search/matcher.ts";
import { Occurrences } from "../search/occurrences.ts";
import { firstRawMatch } from "./raw-match.ts";
import { folderOfScope, howToWiden, type Scope, sessionsIn } from "./scope.ts";
import { snippetOf } from "./snippet.ts";
import { mentionUnknownFormats } from "./unknown-formats.ts";

export type Selection = Scope & Values<typeof MATCHING>;
export type Selected = Readonly<{ session: Session; matched: string | null }>;

const MATCHED_LENGTH = 100;

export function matcherOf(pattern: string): Matcher {
  if (pattern === "") throw new UserError("The pattern is empty. Give some text to look for.");
  return new Matcher(pattern);
}

export async function select(values: Selection, history: History, now: number, most?: number): Promise<Selected[]> {
  return matching(sessionsIn(values, history, now), values, history, most);
}

/** Applies `-q`, which comes after every other filter and after `-n`. */
export async function matching(
  sessions: readonly Session[],
  values: Values<typeof MATCHING>,
  history: History,
  most = Number.POSITIVE_INFINITY,
): Promise<Selected[]> {
  if (values.query === undefined || values.query === "")
    return sessions.slice(0, most).map((session) => ({ session, matched: null }));
  exclude(values, "raw_search", ["prompt_only"]);
  const matcher = matcherOf(values.query);
  const raw = values.raw_search ? firstRawMatch : undefined;
  const occurrences = new Occurrences(history.texts, matcher, values.prompt_only ? ["user"] : undefined);
  const selected: Selected[] = [];
  for (const session of sessions) {
    const found = raw ? await raw(history, session, matcher) : occurrences.first(session);
    if (!found) continue;
    // A slice would keep the whole text that it was cut from in memory.
    const matched = Buffer.from(oneLine(snippetOf(found.text, found.range, MATCHED_LENGTH).text)).toString();
    if (selected.push({ session, matched }) >= most) break;
  }
  return selected;
}

export function noSessionsBut(count: number, where: string): string {
  return `No sessions found. ${counted(count, "is", "are")} ${where}.`;
}

async function suggestWiderScope(values: Selection, history: History, now: number): Promise<string> {
  const narrow = values.here || folderOfScope(values, history.context.host) !== null;
  const everywhere = { ...values, all: true, here: false, dir: undefined };
  const wider: [Selection | false, string][] = [
    [narrow && everywhere, `in other folders: ${howToWiden(values)}`],
    [
      !values.subagents && { ...everywhere, subagents: true },
      `among subagents: ${narrow ? `${howToWiden(values)}, with` : "add"} --subagents`,
    ],
    [{ all: true, query: values.query, prompt_only: values.prompt_only }, "outside these filters: use -a alone"],
  ];
  for (const [selection, how] of values.raw_search ? [] : wider) {
    const count = selection ? (await select(selection, history, now)).length : 0;
    if (count > 0) return noSessionsBut(count, how);
  }
  return "No sessions found.";
}

/** Says that nothing was selected, what a wider scope would give, and whether there is history that `ah` cannot read. */
export async function nothingSelected(values: Selection, history: History, now: number): Promise<string> {
  return (await suggestWiderScope(values, history, now)) + (await mentionUnknownFormats(history));
}
