import { normalize } from "../model/normalize.ts";
import { SESSION_STATES } from "../model/session.ts";
import { findTagError } from "../model/tags.ts";
import { parseTimeSpec } from "../model/time-spec.ts";
import { UserError } from "../model/user-error.ts";
import { findPatternError } from "./pattern.ts";

export const WHERES = ["user", "assistant", "tool-input", "tool-output", "thinking", "error", "title"] as const;
export type Where = (typeof WHERES)[number];

export const STATES = [
  "running",
  "waiting",
  "was-open",
  ...SESSION_STATES,
  "pinned",
  "gone",
  "kept",
  "auto",
  "hidden",
  "archived",
  "errored",
] as const;

/** Each filter's key, and what to type after it. */
export const FILTERS = {
  edited: "a file that the session changed",
  file: "a file that it changed or read",
  why: "FILE, FILE:LINE or FILE:FIRST-LAST, for the sessions behind it",
  cmd: "part of a command that it ran",
  in: WHERES.join(", "),
  agent: "an agent",
  project: "part of a project's name",
  dir: "a folder",
  branch: "a branch",
  tag: "a tag that you gave it",
  commit: "the hash of a commit that it made",
  pr: "the number of a pull request that it opened",
  thread: "the id or name of any session of a thread",
  model: "part of a model's name",
  tool: "a tool's name",
  since: "3d, 12h, yesterday or 2026-11-30",
  until: "3d, 12h, yesterday or 2026-11-30",
  on: "today, yesterday or 2026-11-30",
  is: STATES.join(", "),
} as const;
export type FilterKey = keyof typeof FILTERS;

/** `plain` words and `pasted` text are scored. `exact` text, which was quoted or marked with `'`, must be there. */
export type TextTerm = Readonly<{ type: "text"; text: string; mode: "plain" | "pasted" | "exact"; negated: boolean }>;
export type RegexTerm = Readonly<{ type: "regex"; text: string; negated: boolean }>;
/** Holds if any of its values does. */
type FilterTerm = Readonly<{ type: "filter"; key: FilterKey; values: readonly string[]; negated: boolean }>;
export type Term = TextTerm | RegexTerm | FilterTerm;

/** A range of the typed text. An `invalid` one is ignored, and its hint says why. */
export type Token = Readonly<{
  start: number;
  end: number;
  role: "text" | "filter" | "operator" | "invalid";
  /** For a filter, valid or not. */
  key?: FilterKey;
  hint?: string;
}>;

export type Query = Readonly<{
  /** Every clause must hold, and a clause holds if any of its terms does. */
  clauses: readonly (readonly Term[])[];
  /** Where the words must be; empty for the default. */
  within: readonly Where[];
  tokens: readonly Token[];
}>;

// A quote closes only before white space or the end of a sentence, so `"key":"value"` is one text. A no-break space
// does not count as white space: see `quotePhrase`.
const GAP = String.raw`[ \t\r\n\u3000]`;
const KEYS = ["re", ...Object.keys(FILTERS)].join("|");
const WORD = new RegExp(
  String.raw`(!(?=[\p{L}"']))?(?:(${KEYS}):(?!//)|(~)(?="[^]))?(?:"([^]+?)(?:"[?!.,;]*(?=${GAP}|$)|$)|((?:(?!${GAP})[^])*))`,
  "uy",
);
const NOT_GAP = new RegExp(`(?!${GAP})[^]`, "g");

function isFilterKey(key: string | undefined): key is FilterKey {
  return key !== undefined && Object.hasOwn(FILTERS, key);
}

function isWhere(value: string): value is Where {
  return WHERES.some((where) => where === value);
}

function isValid(key: FilterKey, value: string): boolean {
  if (key === "in") return isWhere(value);
  if (key === "is") return STATES.some((state) => state === value);
  if (key === "tag") return findTagError(value) === null;
  if (key === "commit") return /^[\da-f]{4,64}$/i.test(value);
  if (key === "pr") return /^(#?\d+|https:\S+)$/.test(value);
  // An id has a digit, and a name often a hyphen, which `thread:main` in a log does not. Other names need quotes.
  if (key === "thread") return /\d|^[\da-f]+$|[_-]/i.test(value);
  return key === "since" || key === "until" || key === "on" ? parseTimeSpec(value, 0) !== null : true;
}

/** `on:click` is code, whereas `on:yes` may be the start of `on:yesterday`. */
function couldBecomeValid(key: FilterKey, value: string): boolean {
  if (key === "tag") return value === "#" || isValid(key, value);
  if (key === "commit" || key === "pr" || key === "thread") return /^(#|[\da-f]*)$/i.test(value);
  const names: readonly string[] = key === "in" ? WHERES : key === "is" ? STATES : ["today", "yesterday"];
  return isValid(key, value) || /^\d/.test(value) || names.some((name) => name.startsWith(value.toLowerCase()));
}

type Word = Readonly<{ negated: boolean; key: string | undefined; value: string; quoted: boolean; pasted: boolean }>;

/** Returns a term, or a hint that says why the word is invalid. */
function parseTerm({ negated, key, value, quoted, pasted }: Word): Term | string {
  if (key === "re" && value === "") return "re: takes a regular expression";
  if (key === "re") return findPatternError(value) ?? { type: "regex", text: value, negated };
  if (isFilterKey(key)) {
    const typed = key === "in" || key === "is" ? value.toLowerCase() : value;
    const values = (quoted || key === "cmd" ? [typed] : typed.split(",")).filter((item) => item !== "" && item !== '"');
    const usable = values.length > 0 && ((quoted && key === "thread") || values.every((item) => isValid(key, item)));
    if (usable) return { type: "filter", key, values, negated };
    const hopeless = values[0] !== undefined && !couldBecomeValid(key, values[0]);
    return hopeless
      ? { type: "text", text: `${key}:${value}`, mode: quoted ? "exact" : "plain", negated }
      : `${key}: takes ${FILTERS[key]}`;
  }
  // A word in single quotes is a piece of code, not the exact operator.
  const exact = !quoted && /^'.*[^']$/su.test(value);
  const text = exact ? value.slice(1) : value;
  const mode = pasted ? "pasted" : exact || quoted ? "exact" : "plain";
  return normalize(text).trim() === "" ? "type something to find" : { type: "text", text, mode, negated };
}

function* tokenize(text: string): Generator<Word & { start: number; end: number }> {
  for (let at = 0; ; ) {
    NOT_GAP.lastIndex = at;
    const start = NOT_GAP.exec(text)?.index;
    if (start === undefined) return;
    WORD.lastIndex = start;
    const [whole = "", not, key, tilde, phrase, bare = ""] = WORD.exec(text) ?? [];
    at = start + Math.max(1, whole.length);
    const [negated, quoted, pasted] = [not !== undefined, phrase !== undefined, tilde !== undefined];
    yield { start, end: at, negated, key, value: phrase ?? bare, quoted, pasted };
  }
}

/** Never fails: what cannot be understood is text, or is ignored and marked. */
export function parseQuery(text: string): Query {
  const clauses: Term[][] = [];
  const tokens: Token[] = [];
  let within: Where[] = [];
  /** The token index of a `|` that still lacks its right side. */
  let or: number | null = null;
  for (const word of tokenize(text)) {
    const { start, end } = word;
    if (text.slice(start, end) === "|") {
      if (clauses.length > 0) or ??= tokens.length;
      tokens.push({ start, end, role: "invalid", hint: '| goes between two words; "|" finds the character' });
      continue;
    }
    const term = parseTerm(word);
    const isText = typeof term !== "string" && term.type === "text";
    const key = !isText && isFilterKey(word.key) ? { key: word.key } : {};
    if (typeof term === "string") {
      tokens.push({ start, end, role: "invalid", hint: term, ...key });
      continue;
    }
    const operator = term.type === "text" && (term.negated || word.pasted || (term.mode === "exact" && !word.quoted));
    if (operator) tokens.push({ start, end: start + 1, role: "operator" });
    tokens.push({ start: operator ? start + 1 : start, end, role: term.type === "text" ? "text" : "filter", ...key });
    if (term.type === "filter" && term.key === "in") {
      const named = term.values.filter(isWhere);
      const usual = within.length > 0 ? within : WHERES.filter((where) => where !== "thinking");
      within = term.negated ? usual.filter((where) => !named.includes(where)) : [...within, ...named];
      if (within.length === 0)
        tokens.splice(-1, 1, { start, end, role: "invalid", hint: "that leaves nowhere to look", ...key });
    } else if (or === null) {
      clauses.push([term]);
    } else {
      const sign = tokens[or];
      if (sign) tokens[or] = { start: sign.start, end: sign.end, role: "operator" };
      clauses.at(-1)?.push(term);
      or = null;
    }
  }
  return { clauses, within, tokens };
}

/** For a command, which cannot underline what it ignores. `strict` also refuses an impossible value, as in `on:click`. */
export function checkQuery(text: string, { strict = false } = {}): void {
  const refuse = ({ start, end }: Pick<Token, "start" | "end">, hint?: string) => {
    throw new UserError(`Invalid filter '${text.slice(start, end)}': ${hint}. Quotes make it text.`);
  };
  for (const token of parseQuery(text).tokens) if (token.role === "invalid") refuse(token, token.hint);
  for (const word of strict ? tokenize(text) : []) {
    const term = parseTerm(word);
    if (isFilterKey(word.key) && typeof term !== "string" && term.type === "text")
      refuse(word, `${word.key}: takes ${FILTERS[word.key]}`);
  }
}

/** Every value that the query gives a filter, negated or not. */
export function listFilterValues({ clauses }: Query, key: FilterKey): string[] {
  return clauses.flat().flatMap((term) => (term.type === "filter" && term.key === key ? term.values : []));
}

/** The one word or pasted text of a clause, if it is scored instead of required. */
export function getPlainTerm([term, ...others]: readonly Term[]): TextTerm | null {
  return term?.type === "text" && term.mode !== "exact" && !term.negated && others.length === 0 ? term : null;
}

/** Whether it asks for sessions in this state. */
export function asksForState({ clauses }: Query, state: (typeof STATES)[number]): boolean {
  const namesState = (term: Term) => term.type === "filter" && term.key === "is" && term.values.includes(state);
  return clauses.flat().some((term) => !term.negated && namesState(term));
}

/** Quotes text so that it parses back. A space after an inner quote becomes a no-break space, which matches any. */
export function quotePhrase(text: string): string {
  return `"${text.replace(/\s+/g, " ").replace(/("[?!.,;]*) /g, "$1\u00a0")}"`;
}

/**
 * Builds a query from command-line arguments. The shell has removed their quotes, so an argument with a space is
 * treated as a paste, unless its filters or operators show that it is a whole query.
 */
export function buildQueryFromArgs(words: readonly string[]): string {
  const quoteArgument = (word: string) => {
    const [first, ...others] = tokenize(word);
    const isSyntax = ({ key, negated, value }: Word) => key !== undefined || negated || value === "|";
    if (!first || others.length === 0 || word.includes('"') || others.some(isSyntax)) return word;
    if (first.key !== undefined && first.key !== "cmd" && first.key !== "re") return word;
    const head = `${first.negated ? "!" : ""}${first.key ? `${first.key}:` : ""}`;
    return (head || "~") + quotePhrase(word.trim().slice(head.length));
  };
  return words.map(quoteArgument).join(" ");
}

/** What a paste adds to the query: several words become one pasted text, unless they start with a filter. */
export function buildQueryFromPaste(pasted: string): string {
  const text = pasted.replace(/\s+/g, " ").trim();
  const [first, second] = tokenize(text);
  return second && first?.key === undefined ? `~${quotePhrase(text)}` : text;
}

function formatTerm(term: Term): string {
  const not = term.negated ? "!" : "";
  const formatValue = (text: string) => (/[\s"]/.test(text) ? quotePhrase(text) : text);
  if (term.type === "filter") return `${not}${term.key}:${term.values.map(formatValue).join(",")}`;
  if (term.type === "regex") return `${not}re:${formatValue(term.text)}`;
  if (term.mode === "pasted") return `~${quotePhrase(term.text)}`;
  return not + (term.mode === "exact" ? quotePhrase(term.text) : term.text);
}

/** Text that parses to the same clauses. */
export function formatQuery({ clauses, within }: Pick<Query, "clauses" | "within">): string {
  const parts = clauses.map((clause) => clause.map(formatTerm).join(" | "));
  return [...(within.length > 0 ? [`in:${within.join(",")}`] : []), ...parts].join(" ");
}
