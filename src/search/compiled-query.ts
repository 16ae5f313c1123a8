import type { Resumable } from "../model/resumable.ts";
import { Corpus } from "./bm25.ts";
import type { SessionTree } from "./catalog.ts";
import type { History } from "./history.ts";
import { type PlainWords, parsePlainWords } from "./plain-words.ts";
import { ProximityScorer } from "./proximity-score.ts";
import { getPlainTerm, parseQuery, type Query } from "./query.ts";
import { type QueryWord, resolveStrictWord, resolveWord, type WordContext } from "./query-words.ts";
import { Scorer } from "./scoring.ts";
import { Search } from "./search.ts";

/** The session trees to search, newest first. */
export type SearchContext = Readonly<{ history: History; trees: readonly SessionTree[]; now: number }>;

/** A query's words, looked up among one list of session trees. */
export type ResolvedQuery = Readonly<{
  context: WordContext;
  words: readonly QueryWord[];
  scorer: Scorer;
  proximity: ProximityScorer;
}>;

/** A typed query: the part that must hold, and the plain words that are scored. */
export class CompiledQuery {
  readonly text: string;
  readonly query: Query;
  /** Every word is required, as typed. */
  readonly isExact: boolean;
  readonly search: Search;
  readonly plain: PlainWords;
  readonly history: History;
  #resolved: ResolvedQuery | undefined;

  constructor(text: string, history: History, now: number, { exact = false } = {}) {
    this.text = text;
    this.query = parseQuery(text);
    this.isExact = exact;
    this.history = history;
    const { clauses, within } = this.query;
    const required = clauses.filter((clause) => exact || !getPlainTerm(clause));
    this.search = new Search({ clauses: required, within }, history, now);
    this.plain = parsePlainWords(this.query, now, history);
  }

  /** Whether it has text to rank by. */
  get hasText(): boolean {
    return this.plain.words.length + this.search.choices.length > 0;
  }

  /** The result is cached until the list of session trees changes. */
  *resolve(trees: readonly SessionTree[]): Resumable<ResolvedQuery> {
    if (this.#resolved?.context.corpus.trees === trees) return this.#resolved;
    const { history, search, plain, isExact } = this;
    const corpus = Corpus.get(history, trees, search.scanner.scope);
    const context = { history, corpus, scanner: search.scanner, language: plain.language };
    const words: QueryWord[] = [];
    for (const typed of plain.words) words.push(yield* resolveWord(context, typed, isExact));
    const plainTexts = new Set(this.query.clauses.map((clause) => getPlainTerm(clause)?.text));
    for (const matcher of search.choices.flat())
      if (!isExact || !plainTexts.has(matcher.text)) words.push(resolveStrictWord(context, matcher));
    const scorer = yield* Scorer.create(context, words, plain);
    this.#resolved = { context, words, scorer, proximity: new ProximityScorer(context, words) };
    return this.#resolved;
  }
}
