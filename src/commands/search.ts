import { KINDS, type Kind } from "../model/event.ts";
import type { Session } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import type { History } from "../search/history.ts";
import { type Occurrence, Occurrences, USUAL_KINDS } from "../search/occurrences.ts";
import { positionOf } from "../search/position.ts";
import type { Run } from "./command.ts";
import type { SEARCH_OPTIONS } from "./declarations/search.ts";
import type { Values } from "./options.ts";
import type { Result, Row } from "./result.ts";
import { titleOf } from "./sessions/fields.ts";
import { projectName, sessionsIn } from "./sessions/scope.ts";
import { matcherOf } from "./sessions/select.ts";
import { snippetOf } from "./sessions/snippet.ts";

type SearchValues = Values<typeof SEARCH_OPTIONS>;

const COLUMNS = [
  "path",
  "agent",
  "project",
  "id",
  "text_index",
  "match_start",
  "match_end",
  "snippet",
  "kind",
  "position",
];
export const USUAL_MAX_MATCHES = 100;

function patternOf({ pattern, query, raw_search }: SearchValues): string {
  if (raw_search) throw new UserError("search has no --raw-search. Use: ah log -q PATTERN --raw-search");
  if (pattern !== undefined && query !== undefined) throw new UserError("Give a pattern or -q, not both.");
  const given = pattern ?? query;
  if (given === undefined) throw new UserError("search needs a pattern, as in: ah search 'OAuth'");
  return given;
}

function kindsOf({ kind, prompt_only }: SearchValues): readonly Kind[] {
  if (prompt_only && kind?.some((name) => name !== "user")) {
    throw new UserError("-p means --kind user and cannot be combined with other kinds. Leave -p out.");
  }
  return prompt_only ? ["user"] : kind?.length ? KINDS.filter((name) => kind.includes(name)) : USUAL_KINDS;
}

function rowOf(history: History, session: Session, found: Occurrence, length: number): Row {
  const snippet = snippetOf(found.text, found.range, length);
  return {
    path: session.path,
    agent: session.agent,
    project: projectName(session),
    id: session.id,
    text_index: found.kind === "thinking" ? null : found.stored.textIndex + found.fragment + 1,
    match_start: found.bytes[0],
    match_end: found.bytes[1],
    snippet: snippet.text,
    kind: found.kind,
    position: positionOf(found),
    modified_at: new Date(session.modifiedAt),
    title: titleOf(history, session),
    marked: snippet.range,
  };
}

export async function runSearch(values: SearchValues, run: Run): Promise<Result> {
  const matcher = matcherOf(patternOf(values));
  const kinds = kindsOf(values);
  const history = await run.history();
  const sessions = sessionsIn(values, history, run.now);
  const occurrences = new Occurrences(history.texts, matcher, kinds);
  function* rows(): Generator<Row> {
    let left = (values.max_matches ?? USUAL_MAX_MATCHES) || Number.POSITIVE_INFINITY;
    for (const session of sessions) {
      for (const found of occurrences.in(session, left)) {
        yield rowOf(history, session, found, values.snippet_length ?? 240);
        if (--left === 0) return;
      }
    }
  }
  return { type: "rows", look: "hits", columns: COLUMNS, named: ["modified_at", "title"], rows: rows() };
}
