import type { CommandContext } from "../../command/command-context.ts";
import { declare } from "../../command/declaration.ts";
import { chooseColumns, listFields } from "../../command/listing.ts";
import type { AnyValues, Values } from "../../command/options.ts";
import { PRINTS_PATH, SESSION_PICKER } from "../../command/picker.ts";
import type { Result, Row } from "../../command/result.ts";
import { LISTING, REDACTION, SCOPE, TABLE_FORMATS } from "../../command/shared-options.ts";
import { createCountArgument, FILTERS } from "../../command/tool.ts";
import { type ListLimit, mapDraft } from "../../command/tool-call.ts";
import { findCallingSession } from "../../history/current.ts";
import { FIELD_LIMITS, SESSION_FIELDS, type SessionField } from "../../history/field-names.ts";
import { createFieldGetters } from "../../history/fields.ts";
import { createScopeFilter, listSessionsInScope } from "../../history/scope.ts";
import { formatWiderScopeHint } from "../../history/select.ts";
import { createSnippet } from "../../history/snippet.ts";
import { mentionUnknownFormats } from "../../history/unknown-formats.ts";
import { getEntryKind } from "../../model/event.ts";
import { asList, asNumber, asTexts } from "../../model/json.ts";
import { runToCompletion } from "../../model/resumable.ts";
import { sanitizeLine } from "../../model/safe-text.ts";
import { UserError } from "../../model/user-error.ts";
import type { SessionTree } from "../../search/catalog.ts";
import { CompiledQuery, type SearchContext } from "../../search/compiled-query.ts";
import type { History } from "../../search/history.ts";
import { HitCache } from "../../search/hit-cache.ts";
import { listInterpretations } from "../../search/interpretations.ts";
import { markExcerpt } from "../../search/passage.ts";
import { formatPosition } from "../../search/position.ts";
import { buildQueryFromArgs, checkQuery } from "../../search/query.ts";
import { compareRanks, type RankedMatch, Ranking, type RankingOptions } from "../../search/ranking.ts";
import { adviseOnNoMatch } from "../../search/suggestions.ts";
import { compareNewestFirst } from "../../store/sessions.ts";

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

const DEFAULT_FIELDS = ["agent", "project", "modified_at", "title", "kind", "snippet", "position", "id"] as const;
const DEFAULT_MAX_RESULTS = 20;

const isSessionField = (name: string): name is SessionField => Object.hasOwn(SESSION_FIELDS, name);

/** Once the top results are settled, this many more chunks are read to count the other matches. */
const CHUNKS_TO_COUNT = 10;

type Search = Readonly<{ compiled: CompiledQuery; context: SearchContext; order: RankingOptions }>;

function describePassage(hitCache: HitCache, { tree, meaning }: RankedMatch, length: number): Row {
  const { passage, highlights } = runToCompletion(hitCache.findBest(tree, meaning?.passage));
  if (!passage?.text) return { snippet: null, kind: null, position: null, hit_path: null };
  const { entry } = passage.stored;
  const snippet = createSnippet(passage.text, passage.range, length).text;
  const { text: excerpt, ranges } = markExcerpt(snippet, entry, highlights);
  const position = formatPosition(passage);
  return { snippet, kind: getEntryKind(entry), position, hit_path: passage.session.path, excerpt, ranges };
}

function prepareSearch(text: string, values: FindValues, history: History, now: number): Search {
  const { catalog, currentProject } = history;
  const compiled = new CompiledQuery(text, history, now, { exact: values.exact });
  checkQuery(text);
  const scope = { ...values, all: !values.here, subagents: true, limit: 0 };
  const promptsOnly = compiled.hasText ? catalog.promptsOnly.filter(createScopeFilter(scope, history, now)) : [];
  const inScope = listSessionsInScope(scope, history, now).concat(promptsOnly).sort(compareNewestFirst);
  const tops = values.subagents ? inScope : inScope.filter((session) => !catalog.getParent(session));
  const trees = tops
    .slice(0, values.limit || undefined)
    .map((session) => (values.subagents ? { session, members: [session] } : catalog.getTree(session)));
  const isHere = ({ session }: SessionTree) =>
    currentProject !== null && history.getSessionFolder(session)?.projectKey === currentProject.projectKey;
  const calling = findCallingSession(history, now)?.session;
  const callers = new Set(calling ? catalog.getTree(calling).members : []);
  const isCaller = ({ session }: SessionTree) => callers.has(session);
  const order: RankingOptions = { sort: "best", isHere, isCaller, loose: values.loose };
  return { compiled, context: { history, trees, now }, order };
}

async function addSemanticHits(search: Search, note: CommandContext["note"]): Promise<Search> {
  const { compiled, context, order } = search;
  if (!context.history.context.settings.semantic || compiled.isExact) return search;
  const { findSemanticHits, computeSemanticScores } = await import("../../search/semantic.ts");
  const semanticScores = await computeSemanticScores(compiled.text, context.history);
  if (semanticScores.note)
    note(`${semanticScores.note}.${semanticScores.unfinished ? " ah sync computes the rest." : ""}`);
  const meanings = runToCompletion(findSemanticHits(compiled, semanticScores.near, context));
  return { ...search, order: { ...order, meanings } };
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
  if (outside > 0) return formatWiderScopeHint(outside, "outside these filters: give the words alone");
  const [suggestion] = runToCompletion(adviseOnNoMatch(compiled, context, order)).suggestions;
  if (suggestion) return `No sessions found. Try ah find ${suggestion.query}: ${suggestion.label}.`;
  if (values.exact) return "No sessions found. Without --exact, other forms and spellings count too.";
  const hasWeak = !values.loose && countWith({ ...values, loose: true }) > 0;
  return `No sessions found.${hasWeak ? " --loose lists those that have only a few of the words." : ""}`;
}

type ResultSummary = Readonly<{ understood: readonly string[]; shown: number; total: number; isCounted: boolean }>;

function noteResults({ understood, shown, total, isCounted }: ResultSummary, note: CommandContext["note"]): void {
  const all = `${isCounted ? "" : "at least "}${total}`;
  if (shown > 0 && understood.length > 0) note(`Understood: ${understood.join("; ")}.`);
  if (shown < total) note(`Showing the best ${shown} of ${all} sessions. --max-results 0 gives all.`);
}

async function runFind(values: FindValues, run: CommandContext): Promise<Result> {
  if (values.list_fields) return listFields(FIND_FIELDS, DEFAULT_FIELDS);
  const text = buildQueryFromArgs(values.words ?? []);
  if (text.trim() === "") throw new UserError("find needs words to look for, as in: ah find login expires");
  if (values.exact && values.loose) throw new UserError("--exact and --loose exclude each other.");
  const usual = run.context.settings.semantic ? ([...DEFAULT_FIELDS, "match"] as const) : DEFAULT_FIELDS;
  const columns = chooseColumns(FIND_FIELDS, usual, values);
  const history = await run.history({ promptsOnly: true });
  const search = await addSemanticHits(prepareSearch(text, values, history, run.now), run.note);
  const wanted = values.max_results ?? DEFAULT_MAX_RESULTS;
  const ranking = rankFirst(search, wanted);
  const shown = ranking.matches.slice(0, wanted || undefined);
  const understood = listInterpretations(search.compiled, ranking.resolved, run.now);
  const [total, isCounted] = [ranking.count, ranking.done];
  if (!run.partial) noteResults({ understood, shown: shown.length, total, isCounted }, run.note);
  const lost = shown.flatMap(({ tree: { session } }) => (session.promptsOnly ? session.id.slice(0, 8) : []));
  if (lost.length > 0 && !run.dataOnly)
    run.note(`Prompts only, since the transcript is gone: ${sanitizeLine(lost.join(", "))}.`);
  const getters = await createFieldGetters(history, values, columns, run.note);
  const hitCache = new HitCache(search.compiled, () => search.context.trees);
  const rows = shown.map((match) => {
    const { tree, missing, meaning } = match;
    const passage = describePassage(hitCache, match, values.snippet_length ?? 240);
    const selected = { session: tree.session, matched: typeof passage.snippet === "string" ? passage.snippet : null };
    const fields = [...columns, "path"].filter(isSessionField).map((name) => [name, getters[name](selected)]);
    const forMerging = { rank: ranking.getRank(match), total, counted: isCounted, understood };
    return {
      ...Object.fromEntries(fields),
      ...passage,
      missing,
      exact: missing.length === 0 && (match.isNamed || runToCompletion(hitCache.isExact(tree))),
      match: meaning ? "meaning" : "words",
      prompts_only: tree.session.promptsOnly === true,
      ...forMerging,
    };
  });
  const extra = ["path", "hit_path", "missing", "exact", "prompts_only"];
  const named = values.fields ? [] : extra.filter((name) => !columns.some((column) => column === name));
  const layout = values.fields || values.extra_fields ? "table" : "ranked";
  const whenEmpty = async () => explainNoMatch(search, values) + (await mentionUnknownFormats(history));
  return { type: "rows", layout, columns, named, rows, total, whenEmpty };
}

function mergeResults(lists: readonly (readonly Row[])[], values: AnyValues, note: CommandContext["note"]): Row[] {
  const getRank = (row: Row) => asList(row.rank).map((part) => asNumber(part) ?? 0);
  const rows = lists.flat().sort((a, b) => compareRanks(getRank(a), getRank(b)));
  const shown = rows.slice(0, (asNumber(values.max_results) ?? DEFAULT_MAX_RESULTS) || undefined);
  const total = lists.reduce((sum, rows) => sum + (asNumber(rows[0]?.total) ?? 0), 0);
  const understood = [...new Set(shown.flatMap((row) => asTexts(row.understood)))];
  const isCounted = rows.every((row) => row.counted === true);
  noteResults({ understood, shown: shown.length, total, isCounted }, note);
  return shown;
}

const TOOL_LIMIT: ListLimit = ["max_results", DEFAULT_MAX_RESULTS / 2];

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
            help: 'Any that you remember. Strict: "a phrase", !not, a | b, edited:FILE, why:FILE:LINE, cmd:TEXT, branch:NAME',
          },
          max_results: createCountArgument(TOOL_LIMIT[1]),
        },
        required: ["words"],
        async answer(call) {
          const { words, all, dir, here } = call.values;
          const narrowed = all === false && dir === undefined && !here;
          // The command treats a word with spaces in it as a phrase, since a shell user would have quoted it.
          const apart = Array.isArray(words) ? (words.join(" ").match(/(?:"[^"]*"|\S)+/g) ?? []) : [];
          const max_results = call.getCount("max_results") ?? TOOL_LIMIT[1];
          const rows = await call.runForRows({ words: apart, max_results, ...(narrowed ? { dir: "." } : {}) });
          const total = rows.total ?? 0;
          const draft = await call.draftList("sessions", rows, { scope: call.getScope(!narrowed), total }, TOOL_LIMIT);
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
