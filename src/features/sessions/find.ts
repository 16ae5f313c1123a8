import { declare } from "../../command/declaration.ts";
import type { Run } from "../../command/declare.ts";
import { columnsOf, fieldList } from "../../command/listing.ts";
import type { AnyValues, Values } from "../../command/options.ts";
import { PRINTS_PATH, SESSION_PICKER } from "../../command/picker.ts";
import type { Result, Row } from "../../command/result.ts";
import { LISTING, REDACTION, SCOPE, TABLE_FORMATS } from "../../command/shared-options.ts";
import { count, FILTERS } from "../../command/tool.ts";
import type { Limit } from "../../command/tool-call.ts";
import { mapDraft } from "../../command/tool-call.ts";
import { currentSession } from "../../history/current.ts";
import type { SessionField } from "../../history/field-names.ts";
import { FIELD_LIMITS, SESSION_FIELDS } from "../../history/field-names.ts";
import { sessionGetters } from "../../history/fields.ts";
import { scopeTest, sessionsIn } from "../../history/scope.ts";
import { noSessionsBut } from "../../history/select.ts";
import { snippetOf } from "../../history/snippet.ts";
import { mentionUnknownFormats } from "../../history/unknown-formats.ts";
import { kindOf } from "../../model/event.ts";
import { list, number, texts } from "../../model/json.ts";
import { finish } from "../../model/resumable.ts";
import { safeLine } from "../../model/safe-text.ts";
import { UserError } from "../../model/user-error.ts";
import type { Family } from "../../search/catalog.ts";
import { CompiledQuery, type SearchContext } from "../../search/compiled-query.ts";
import type { History } from "../../search/history.ts";
import { Findings } from "../../search/hit-cache.ts";
import { markExcerpt } from "../../search/passage.ts";
import { positionOf } from "../../search/position.ts";
import { queryOfWords } from "../../search/query.ts";
import { byRank, type Order, type Ranked, Ranking } from "../../search/ranking.ts";
import { adviseOnNoMatch } from "../../search/suggestions.ts";
import { listInterpretations } from "../../search/understood.ts";
import { newestFirst } from "../../store/sessions.ts";

const FIND_FIELDS = {
  ...SESSION_FIELDS,
  snippet: "The best passage",
  kind: "The kind of text that holds it",
  position: "Its place, for ah show --at",
  hit_path: "The session that holds it: this one's path, or a subagent's",
  missing: "The words that it lacks",
  exact: "True if it has every word as typed",
  match: "What found it: words or meaning",
  prompts_only: "True if its transcript is gone, and only what you typed is left",
} as const;

const OPTIONS = {
  words: { type: "words", place: "argument", value: "WORDS", help: "Words, phrases and filters, as in the browser" },
  exact: { type: "flag", help: "Require every word, as typed" },
  loose: { type: "flag", help: "Keep the weak matches too" },
  max_results: { type: "count", value: "N", help: "Give at most N sessions (20; 0: no limit)" },
  snippet_length: { type: "count", value: "N", min: 1, help: "Show at most N characters of each passage (240)" },
  fields: LISTING.fields,
  extra_fields: LISTING.extra_fields,
  list_fields: LISTING.list_fields,
  ...FIELD_LIMITS,
  ...SCOPE,
  ...REDACTION,
} as const;

type FindValues = Values<typeof OPTIONS>;

const USUAL = ["agent", "project", "modified_at", "title", "kind", "snippet", "position", "id"] as const;
export const USUAL_MAX_RESULTS = 20;

const isSessionField = (name: string): name is SessionField => Object.hasOwn(SESSION_FIELDS, name);

/** Once the top results are settled, this many more chunks are read to count the other matches. */
const CHUNKS_TO_COUNT = 10;

type Search = Readonly<{ compiled: CompiledQuery; context: SearchContext; order: Order }>;

function describePassage(findings: Findings, { family, meaning }: Ranked, length: number): Row {
  const { passage, highlights } = finish(findings.findBest(family, meaning?.passage));
  if (!passage?.text) return { snippet: null, kind: null, position: null, hit_path: null };
  const { entry } = passage.stored;
  const snippet = snippetOf(passage.text, passage.range, length).text;
  const { text: excerpt, ranges } = markExcerpt(snippet, entry, highlights);
  return {
    snippet,
    kind: kindOf(entry),
    position: positionOf(passage),
    hit_path: passage.session.path,
    excerpt,
    ranges,
  };
}

function prepareSearch(text: string, values: FindValues, history: History, now: number): Search {
  const { catalog, currentProject } = history;
  const compiled = new CompiledQuery(text, history, now, { exact: values.exact });
  const invalid = compiled.query.tokens.find((token) => token.role === "invalid");
  if (invalid)
    throw new UserError(
      `Invalid filter '${text.slice(invalid.start, invalid.end)}': ${invalid.hint}. Quotes make it text.`,
    );
  const scope = { ...values, all: !values.here, subagents: true, limit: 0 };
  const promptsOnly = compiled.hasText ? catalog.promptsOnly.filter(scopeTest(scope, history, now)) : [];
  const inScope = sessionsIn(scope, history, now).concat(promptsOnly).sort(newestFirst);
  const tops = values.subagents ? inScope : inScope.filter((session) => !catalog.parentOf(session));
  const families = tops
    .slice(0, values.limit || undefined)
    .map((session) => (values.subagents ? { session, members: [session] } : catalog.familyOf(session)));
  const isHere = ({ session }: Family) =>
    currentProject !== null && history.folderOf(session)?.projectKey === currentProject.projectKey;
  const calling = currentSession(history, now)?.session;
  const callers = new Set(calling ? catalog.familyOf(calling).members : []);
  const isCaller = ({ session }: Family) => callers.has(session);
  return {
    compiled,
    context: { history, families, now },
    order: { sort: "best", isHere, isCaller, loose: values.loose },
  };
}

async function addMeanings(search: Search, note: Run["note"]): Promise<Search> {
  const { compiled, context, order } = search;
  if (!context.history.context.settings.semantic || compiled.isExact) return search;
  const { findSemanticHits, nearnessTo } = await import("../../search/semantic.ts");
  const nearness = await nearnessTo(compiled.text, context.history);
  if (nearness.note) note(`${nearness.note}.${nearness.unfinished ? " ah sync computes the rest." : ""}`);
  return { ...search, order: { ...order, meanings: finish(findSemanticHits(compiled, nearness.near, context)) } };
}

/** A `wanted` of 0 means all. */
function rankFirst({ compiled, context, order }: Search, wanted: number): Ranking {
  const ranking = new Ranking(compiled, context, order);
  const { texts } = context.history;
  let checkAt = 0;
  let isSettled = false;
  for (const _ of ranking.run()) {
    if (wanted === 0 || texts.unpacked < checkAt) continue;
    if (isSettled) break;
    isSettled = ranking.count > wanted && ranking.isSettled(wanted);
    checkAt = texts.unpacked + (isSettled ? CHUNKS_TO_COUNT : 1);
  }
  return ranking;
}

const isFiltered = (values: FindValues) =>
  Object.keys(values).some((name) => name !== "all" && Object.hasOwn(SCOPE, name));

function explainNoMatch(search: Search, values: FindValues): string {
  const { compiled, context, order } = search;
  const countWith = (others: FindValues) =>
    rankFirst(prepareSearch(compiled.text, others, context.history, context.now), 0).count;
  const outside = isFiltered(values) ? countWith({ exact: values.exact }) : 0;
  if (outside > 0) return noSessionsBut(outside, "outside these filters: give the words alone");
  const [suggestion] = finish(adviseOnNoMatch(compiled, context, order)).suggestions;
  if (suggestion) return `No sessions found. Try ah find ${suggestion.query}: ${suggestion.label}.`;
  if (values.exact) return "No sessions found. Without --exact, other forms and spellings count too.";
  const hasWeak = !values.loose && countWith({ ...values, loose: true }) > 0;
  return `No sessions found.${hasWeak ? " --loose lists those that have only a few of the words." : ""}`;
}

type Summary = Readonly<{ understood: readonly string[]; shown: number; total: number; isCounted: boolean }>;

export function describeResults({ understood, shown, total, isCounted }: Summary): string[] {
  const all = `${isCounted ? "" : "at least "}${total}`;
  return [
    ...(shown > 0 && understood.length > 0 ? [`Understood: ${understood.join("; ")}.`] : []),
    ...(shown < total ? [`Showing the best ${shown} of ${all} sessions. --max-results 0 gives all.`] : []),
  ];
}

async function runFind(values: FindValues, run: Run): Promise<Result> {
  if (values.list_fields) return fieldList(FIND_FIELDS, USUAL);
  const text = queryOfWords(values.words ?? []);
  if (text.trim() === "") throw new UserError("find needs words to look for, as in: ah find login expires");
  if (values.exact && values.loose) throw new UserError("--exact and --loose exclude each other.");
  const columns = columnsOf(FIND_FIELDS, run.context.settings.semantic ? [...USUAL, "match"] : USUAL, values);
  const history = await run.history({ promptsOnly: true });
  const search = await addMeanings(prepareSearch(text, values, history, run.now), run.note);
  const wanted = values.max_results ?? USUAL_MAX_RESULTS;
  const ranking = rankFirst(search, wanted);
  const shown = ranking.matches.slice(0, wanted || undefined);
  const understood = listInterpretations(search.compiled, ranking.resolved, run.now);
  const [total, isCounted] = [ranking.count, ranking.done];
  if (!run.partial)
    for (const line of describeResults({ understood, shown: shown.length, total, isCounted })) run.note(line);
  const lost = shown.flatMap(({ family: { session } }) => (session.promptsOnly ? session.id.slice(0, 8) : []));
  if (lost.length > 0 && !run.dataOnly)
    run.note(`Prompts only, since the transcript is gone: ${safeLine(lost.join(", "))}.`);
  const getters = await sessionGetters(history, values, columns, run.note);
  const findings = new Findings(search.compiled, () => search.context.families);
  const rows = shown.map((match) => {
    const { family, missing, meaning } = match;
    const passage = describePassage(findings, match, values.snippet_length ?? 240);
    const selected = { session: family.session, matched: typeof passage.snippet === "string" ? passage.snippet : null };
    const fields = [...columns, "path"].filter(isSessionField).map((name) => [name, getters[name](selected)]);
    const forMerging = { rank: ranking.getRank(match), total, counted: isCounted, understood };
    return {
      ...Object.fromEntries(fields),
      ...passage,
      missing,
      exact: missing.length === 0 && (match.isNamed || finish(findings.isExact(family))),
      match: meaning ? "meaning" : "words",
      prompts_only: family.session.promptsOnly === true,
      ...forMerging,
    };
  });
  const extra = ["path", "hit_path", "missing", "exact", "prompts_only"];
  const named = values.fields ? [] : extra.filter((name) => !columns.some((column) => column === name));
  const look = values.fields || values.extra_fields ? "table" : "ranked";
  const whenEmpty = async () => explainNoMatch(search, values) + (await mentionUnknownFormats(history));
  return { type: "rows", look, columns, named, rows, total, whenEmpty };
}

function mergeResults(lists: readonly (readonly Row[])[], values: AnyValues, note: Run["note"]): Row[] {
  const rank = (row: Row) => list(row.rank).map((part) => number(part) ?? 0);
  const rows = lists.flat().sort((a, b) => byRank(rank(a), rank(b)));
  const shown = rows.slice(0, (number(values.max_results) ?? USUAL_MAX_RESULTS) || undefined);
  const total = lists.reduce((sum, rows) => sum + (number(rows[0]?.total) ?? 0), 0);
  const understood = [...new Set(shown.flatMap((row) => texts(row.understood)))];
  const isCounted = rows.every((row) => row.counted === true);
  for (const line of describeResults({ understood, shown: shown.length, total, isCounted })) note(line);
  return shown;
}

const TOOL_LIMIT: Limit = ["max_results", USUAL_MAX_RESULTS / 2];

export const find = declare(
  {
    name: "find",
    summary: "Rank sessions by words that you remember, as the browser does",
    shortSummary: "sessions, by words",
    details: [
      "It looks in every folder unless -d or --here is given, and favours this project's sessions. It exits with 1 if nothing matches.",
    ],
    examples: [
      ["ah find csv export invoices last week", "the best matches, favouring that time"],
      ["ah find --exact econnrefused 5432", "both words, anywhere in one session"],
      ["ah find edited:auth.ts since:1w --json", "who changed the file this week"],
      ["ah find -- --no-verify", "words that look like options"],
    ],
    options: OPTIONS,
    fields: FIND_FIELDS,
    formats: TABLE_FORMATS,
    picker: { ...SESSION_PICKER, ...PRINTS_PATH, shows: [...SESSION_PICKER.shows, "snippet"] },
    tools: [
      {
        description:
          "Start here to recall earlier work of any coding agent. Ranks sessions of every folder by words, each with its best passage. To read on, give show its hit_path and position.",
        takes: ["exact", "loose", "fields", "snippet_length", ...FILTERS],
        own: {
          words: {
            type: "words",
            help: 'Any that you remember. Strict: "a phrase", !not, a | b, edited:FILE, cmd:TEXT, branch:NAME',
          },
          max_results: count(TOOL_LIMIT[1]),
        },
        required: ["words"],
        async answer(call) {
          const { words, all, dir, here } = call.values;
          const narrowed = all === false && dir === undefined && !here;
          // The command treats a word with spaces in it as a phrase, since a shell user would have quoted it.
          const apart = Array.isArray(words) ? (words.join(" ").match(/(?:"[^"]*"|\S)+/g) ?? []) : [];
          const max_results = call.count("max_results") ?? TOOL_LIMIT[1];
          const rows = await call.rows({ words: apart, max_results, ...(narrowed ? { dir: "." } : {}) });
          const total = rows.total ?? 0;
          const draft = await call.list("sessions", rows, { scope: call.getScope(!narrowed), total }, TOOL_LIMIT);
          const more = max_results > 0 && total > max_results;
          return mapDraft(draft, (answer) => ({
            ...answer,
            cut: answer.cut || (more && `Showing the best ${max_results} of ${total} or more. Raise max_results.`),
          }));
        },
      },
    ],
    remote: { layouts: ["ranked", "table"], everyFolder: true, merge: mergeResults },
  },
  runFind,
);
