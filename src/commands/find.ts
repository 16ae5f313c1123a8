import { kindOf } from "../model/event.ts";
import { finish } from "../model/pausing.ts";
import { UserError } from "../model/user-error.ts";
import { Answer, questionOf } from "../search/answer.ts";
import type { Family } from "../search/catalog.ts";
import type { History } from "../search/history.ts";
import type { Ground } from "../search/loosen.ts";
import { passageAt } from "../search/passage.ts";
import { positionOf } from "../search/position.ts";
import { queryOfWords } from "../search/query.ts";
import type { Search } from "../search/search.ts";
import { Vocabulary } from "../search/vocabulary.ts";
import type { Run } from "./command.ts";
import { declare } from "./command.ts";
import { columnsOf, fieldList } from "./listing.ts";
import type { Values } from "./options.ts";
import type { Result, Row } from "./result.ts";
import type { SessionField } from "./sessions/field-names.ts";
import { FIELD_LIMITS, SESSION_FIELDS } from "./sessions/field-names.ts";
import { sessionGetters } from "./sessions/fields.ts";
import type { Found } from "./sessions/fusion.ts";
import { sessionsIn } from "./sessions/scope.ts";
import { noSessionsBut } from "./sessions/select.ts";
import { snippetOf } from "./sessions/snippet.ts";
import { LISTING, SCOPE, TABLE_FORMATS } from "./shared-options.ts";

const FIND_FIELDS = {
  ...SESSION_FIELDS,
  snippet: "The best passage",
  kind: "The kind of text that holds it",
  position: "Its place, for ah show --at",
  hit_path: "The session that holds it: this one's path, or a subagent's",
  exact: "False for a loose match, or one by meaning",
  match: "What found it: words or meaning",
} as const;

const OPTIONS = {
  words: { type: "words", place: "argument", value: "WORDS", help: "Words, phrases and filters, as in the browser" },
  loose: { type: "flag", help: "With no exact match, try other word forms, near spellings and similar titles" },
  max_results: { type: "count", value: "N", help: "Give at most N sessions (20; 0: no limit)" },
  snippet_length: { type: "count", value: "N", min: 1, help: "Show at most N characters of each passage (240)" },
  fields: LISTING.fields,
  extra_fields: LISTING.extra_fields,
  list_fields: LISTING.list_fields,
  ...FIELD_LIMITS,
  ...SCOPE,
} as const;

type FindValues = Values<typeof OPTIONS>;

const USUAL = ["agent", "project", "modified_at", "title", "kind", "snippet", "position", "id"] as const;
export const USUAL_MAX_RESULTS = 20;

const isSessionField = (name: string): name is SessionField => Object.hasOwn(SESSION_FIELDS, name);

function passageFields(history: History, search: Search, { family, meant }: Found, length: number): Row {
  const spot = meant ? null : finish(search.bestSpot(family));
  const passage = meant ?? (spot && passageAt(history, spot, search.words));
  if (!passage?.text) return { snippet: null, kind: null, position: null, hit_path: null };
  const { text, range } = snippetOf(passage.text, passage.range, length);
  const position = positionOf(passage);
  return { snippet: text, kind: kindOf(passage.stored.entry), position, hit_path: passage.session.path, marked: range };
}

function answerTo(text: string, values: FindValues, history: History, now: number): [Answer, Ground] {
  const { catalog, currentProject } = history;
  const question = questionOf(text, history, now);
  const invalid = question.query.tokens.find((token) => token.role === "invalid");
  if (invalid)
    throw new UserError(
      `Invalid filter '${text.slice(invalid.start, invalid.end)}': ${invalid.hint}. Quotes make it text.`,
    );
  const inScope = sessionsIn({ ...values, all: !values.here, subagents: true, limit: 0 }, history, now);
  const tops = values.subagents ? inScope : inScope.filter((session) => !catalog.parentOf(session));
  const families = tops
    .slice(0, values.limit || undefined)
    .map((session) => (values.subagents ? { session, members: [session] } : catalog.familyOf(session)));
  const isHere = ({ session }: Family) =>
    currentProject !== null && history.folderOf(session)?.project === currentProject.project;
  const ground = { history, families, vocabulary: new Vocabulary(history), now };
  // Nearness in meaning can lift any match.
  const wanted =
    (!history.context.settings.semantic && (values.max_results ?? USUAL_MAX_RESULTS)) || Number.POSITIVE_INFINITY;
  const answer = new Answer(question, ground, { sort: "best", isHere, wanted });
  finish(answer.exact());
  if (values.loose) finish(answer.loose());
  if (values.loose && answer.ranking.count === 0) finish(answer.similarTitles());
  return [answer, ground];
}

const isFiltered = (values: FindValues) =>
  Object.keys(values).some((name) => name !== "all" && Object.hasOwn(SCOPE, name));

function foundByWords(answer: Answer): Found[] {
  return [
    ...answer.ranking.matches.map((match) => ({ family: match.family, rank: answer.rankOf(match) })),
    ...answer.similar.map((family) => ({ family, rank: answer.rankOf(family) })),
  ];
}

/** `unfiltered` is the answer to the same words without options. */
function nothingFound(answer: Answer, unfiltered: Answer, loose = false): string {
  const { count } = unfiltered.ranking;
  if (count > 0) return noSessionsBut(count, "outside these filters: give the words alone");
  finish(answer.advice());
  const [suggestion] = answer.suggestions;
  const advice = suggestion
    ? ` Try ah find ${suggestion.query}: ${suggestion.label}.`
    : loose
      ? ""
      : " --loose tries near spellings.";
  return `No sessions found.${advice}`;
}

async function runFind(values: FindValues, run: Run): Promise<Result> {
  if (values.list_fields) return fieldList(FIND_FIELDS, USUAL);
  const text = queryOfWords(values.words ?? []);
  if (text.trim() === "") throw new UserError("find needs words to look for, as in: ah find login expires");
  const { semantic } = run.context.settings;
  const columns = columnsOf(FIND_FIELDS, semantic ? [...USUAL, "match"] : USUAL, values);
  const history = await run.history();
  const [answer, ground] = answerTo(text, values, history, run.now);
  if (answer.loosened && !run.partial) run.note(answer.loosened);
  const found: Found[] = semantic
    ? await (await import("./sessions/fusion.ts")).fused(text, answer, ground, run.note)
    : foundByWords(answer);
  const shown = found.slice(0, (values.max_results ?? USUAL_MAX_RESULTS) || undefined);
  if (shown.length < found.length && !run.partial)
    run.note(`Showing the best ${shown.length} of ${found.length} sessions. --max-results 0 gives all.`);
  const meantBelow = found.slice(shown.length).filter(({ meant }) => meant).length;
  if (meantBelow > 0 && !run.partial) run.note(`The rest include ${meantBelow} found by meaning.`);
  const getters = await sessionGetters(history, values, columns, run.note);
  const exact = answer.loosened === null && answer.similar.length === 0;
  const rows = shown.map((each) => {
    const { family, rank, meant } = each;
    const passage = passageFields(history, answer.question.search, each, values.snippet_length ?? 240);
    const selected = { session: family.session, matched: typeof passage.snippet === "string" ? passage.snippet : null };
    const fields = [...columns, "path"].filter(isSessionField).map((name) => [name, getters[name](selected)]);
    const forMerging = {
      rank,
      total: found.length,
      loosened: answer.loosened,
    };
    return {
      ...Object.fromEntries(fields),
      ...passage,
      exact: exact && !meant,
      match: meant ? "meaning" : "words",
      ...forMerging,
    };
  });
  const named = values.fields
    ? []
    : ["path", "hit_path", "exact"].filter((name) => !columns.some((column) => column === name));
  const look = values.fields || values.extra_fields ? "table" : "ranked";
  return {
    type: "rows",
    look,
    columns,
    named,
    rows,
    total: found.length,
    whenEmpty: () =>
      nothingFound(answer, isFiltered(values) ? answerTo(text, {}, history, run.now)[0] : answer, values.loose),
  };
}

export const find = declare(
  {
    name: "find",
    summary: "Rank sessions by words that you remember, as the browser does",
    details: [
      "It looks in every folder unless -d or --here is given, and puts this project's sessions first. Finding none is a failure.",
    ],
    examples: [
      ["ah find econnrefused 5432", "both words, anywhere in one session"],
      ["ah find edited:auth.ts since:1w --json", "who changed the file this week"],
      ["ah find -- --no-verify", "words that look like options"],
    ],
    options: OPTIONS,
    fields: FIND_FIELDS,
    formats: TABLE_FORMATS,
  },
  runFind,
);
