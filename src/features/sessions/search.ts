import type { CommandContext } from "../../command/command-context.ts";
import { declare } from "../../command/declaration.ts";
import { sortByValue } from "../../command/listing.ts";
import type { AnyValues, Values } from "../../command/options.ts";
import type { Result, Row } from "../../command/result.ts";
import { MATCHING, REDACTION, SCOPE } from "../../command/shared-options.ts";
import { FILTERS } from "../../command/tool.ts";
import type { ListLimit } from "../../command/tool-call.ts";
import { getSessionTitle } from "../../history/fields.ts";
import { FIRST_MATCH } from "../../history/first-match.ts";
import { describeWiderScope, getProjectName, listSessionsInScope } from "../../history/scope.ts";
import { createMatcher } from "../../history/select.ts";
import { mapSessions } from "../../history/session-tasks.ts";
import { createSnippet } from "../../history/snippet.ts";
import { KINDS, type Kind } from "../../model/event.ts";
import { asNumber } from "../../model/json.ts";
import type { Session } from "../../model/session.ts";
import { UserError } from "../../model/user-error.ts";
import type { History } from "../../search/history.ts";
import { DEFAULT_KINDS, type Occurrence, Occurrences } from "../../search/occurrences.ts";
import { formatPosition } from "../../search/position.ts";

const OPTIONS = {
  pattern: { type: "text", place: "argument", value: "PATTERN", help: "A regular expression; case is ignored" },
  kind: { type: "list", value: "KINDS", choices: KINDS, help: "Search these kinds of text; usually all but thinking" },
  max_matches: { type: "count", value: "N", help: "Stop after N matches (100; 0: no limit)" },
  snippet_length: { type: "count", value: "N", min: 1, help: "Show at most N characters of each passage (240)" },
  ...MATCHING,
  ...SCOPE,
  ...REDACTION,
} as const;

type SearchValues = Values<typeof OPTIONS>;

const FIELDS = {
  path: "The session's path",
  agent: "Its agent",
  project: "The name of its folder",
  id: "Its id",
  text_index: "Which of the session's texts holds the match, from 1. Thinking is not counted, and has none",
  match_start: "Where the match starts in that text, in UTF-8 bytes from 0",
  match_end: "Where it ends, exclusive",
  snippet: "The match with the text around it",
  kind: KINDS.join(", "),
  position: "The place of the match, for ah show --at",
  modified_at: "The time of the session's last message (JSON only)",
  title: "Its title (JSON only)",
};
const JSON_ONLY = ["modified_at", "title"];
const COLUMNS = Object.keys(FIELDS).filter((name) => !JSON_ONLY.includes(name));
const DEFAULT_MAX_MATCHES = 100;

function resolvePattern({ pattern, query, raw_search }: SearchValues): string {
  if (raw_search) throw new UserError("search has no --raw-search. Use: ah log -q PATTERN --raw-search");
  if (pattern !== undefined && query !== undefined) throw new UserError("Give a pattern or -q, not both.");
  const given = pattern ?? query;
  if (given === undefined) throw new UserError("search needs a pattern, as in: ah search 'OAuth'");
  return given;
}

function resolveKinds({ kind, prompt_only }: SearchValues): readonly Kind[] {
  if (prompt_only && kind?.some((name) => name !== "user"))
    throw new UserError("-p means --kind user and cannot be combined with other kinds. Leave -p out.");
  return prompt_only ? ["user"] : kind?.length ? KINDS.filter((name) => kind.includes(name)) : DEFAULT_KINDS;
}

function toRow(history: History, session: Session, found: Occurrence, length: number): Row {
  const snippet = createSnippet(found.text, found.range, length);
  return {
    path: session.path,
    agent: session.agent,
    project: getProjectName(session),
    id: session.id,
    text_index: found.kind === "thinking" ? null : found.stored.textIndex + found.fragment + 1,
    match_start: found.bytes[0],
    match_end: found.bytes[1],
    snippet: snippet.text,
    kind: found.kind,
    position: formatPosition(found),
    modified_at: new Date(session.modifiedAt),
    title: getSessionTitle(history, session),
    marked: snippet.range,
  };
}

/** For a pattern that the index cannot narrow, other cores help to rule sessions out. */
function* filterMatching(history: History, sessions: readonly Session[], pattern: string, kinds: readonly Kind[]) {
  for (const [session, matched] of mapSessions(history, sessions, FIRST_MATCH, { pattern, kinds }))
    if (matched !== null) yield session;
}

async function runSearch(values: SearchValues, run: CommandContext): Promise<Result> {
  const pattern = resolvePattern(values);
  const matcher = createMatcher(pattern);
  const kinds = resolveKinds(values);
  const history = await run.history();
  const occurrences = new Occurrences(history.texts, matcher, kinds);
  const sessions = listSessionsInScope(values, history, run.now, occurrences.rows);
  occurrences.skipCopiesAmong(sessions);
  const most = (values.max_matches ?? DEFAULT_MAX_MATCHES) || Number.POSITIVE_INFINITY;
  // Reaching the default limit is reported, so one extra match is looked for.
  const wanted = values.max_matches === undefined ? most + 1 : most;
  function* generateRows(): Generator<Row> {
    let count = 0;
    for (const session of occurrences.rows ? sessions : filterMatching(history, sessions, pattern, kinds)) {
      for (const found of occurrences.findAll(session, wanted - count)) {
        if (++count <= most) yield toRow(history, session, found, values.snippet_length ?? 240);
        else run.note(`Stopped at ${most} matches. --max-matches 0 gives all.`);
        if (count === wanted) return;
      }
    }
    if (count > 0 || values.all || run.partial) return;
    const everywhere = { ...values, all: true, here: false, dir: undefined };
    const others = listSessionsInScope(everywhere, history, run.now, occurrences.rows);
    if (others.some((session) => occurrences.findFirst(session)))
      run.note(`No matches here, but some in other folders: ${describeWiderScope(values)}.`);
  }
  return { type: "rows", layout: "hits", columns: COLUMNS, named: JSON_ONLY, rows: generateRows() };
}

function mergeMatches(lists: readonly (readonly Row[])[], values: AnyValues, note: CommandContext["note"]): Row[] {
  const rows = sortByValue(lists.flat(), (row) => row.modified_at ?? null, {});
  const most = (asNumber(values.max_matches) ?? DEFAULT_MAX_MATCHES) || rows.length;
  if (values.max_matches === undefined && rows.length > most)
    note(`Stopped at ${most} matches. --max-matches 0 gives all.`);
  return rows.slice(0, most);
}

const TOOL_LIMIT: ListLimit = ["max_matches", DEFAULT_MAX_MATCHES];

export const search = declare(
  {
    name: "search",
    summary: "Show every passage that matches a regular expression",
    shortSummary: "passages, by a regex",
    details: [
      "Sessions come newest first, and matches in the order of the transcript. It exits with 0 even if nothing matches.",
      "Give a position to ah show --at to read around the match. It stays valid while the session only grows.",
    ],
    examples: [
      ["ah search 'ECONNREFUSED.*5432' -a", "in every folder"],
      ["ah search timeout --kind tool-output --json", "only in what tools printed"],
    ],
    options: OPTIONS,
    fields: FIELDS,
    formats: ["tsv", "csv", "json"],
    displayOptions: {
      verbose: { type: "flag", short: "v", help: "On a terminal, show each match's path and position" },
    },
    picker: {
      noun: "passage",
      verb: "show",
      shows: ["agent", "project", "modified_at", "kind", "snippet"],
      previews: "context",
      yields: { runs: "show" },
      refuses: ["json", "tsv", "csv"],
    },
    tools: [
      {
        description:
          "Every passage that matches a regular expression, tool calls and output included, in the server's folder unless all or dir is given. To read on, give show its path and position.",
        takes: ["pattern", "kind", "prompt_only", "max_matches", "snippet_length", ...FILTERS],
        required: ["pattern"],
        async answer(call) {
          const rows = await call.runForRows({ max_matches: call.getLimitPlusOne(TOOL_LIMIT) });
          return call.draftList("hits", rows, { scope: call.getScope() }, TOOL_LIMIT);
        },
      },
    ],
    remote: {
      layouts: ["hits"],
      // One match more than the usual limit shows whether that limit was reached.
      adjustValues: (values) => ({ ...values, max_matches: values.max_matches ?? DEFAULT_MAX_MATCHES + 1 }),
      merge: mergeMatches,
    },
  },
  runSearch,
);
