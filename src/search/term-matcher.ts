/** One word, phrase or regular expression of a query, and how to look for it in titles and chunks. */
import { findNormalized, locate, normalizeToBytes, type Range } from "../model/normalize.ts";
import type { Session } from "../model/session.ts";
import { type RequiredNgrams, requireText } from "../store/bloom-filter.ts";
import type { Candidates } from "../store/candidates.ts";
import { type Chunk, FRAGMENT_END } from "../store/chunk.ts";
import { findRowsEditing } from "../store/edited-names.ts";
import type { History } from "./history.ts";
import { isWordByte } from "./proximity.ts";
import type { RegexTerm, TextTerm } from "./query.ts";
import { RegexMatcher } from "./regex-matcher.ts";

/** With an extension or a folder, a dot file, or one of the usual names that have neither. */
const FILE_NAME = /(?:^|\w)\.\w+$|\w\/\w|\wfile$|^(?:readme|licen[cs]e|changelog|codeowners)$/i;

type IndexCache = { generation: number; candidates?: Candidates; titled?: Uint8Array; editors?: ReadonlySet<number> };

export class TermMatcher {
  readonly text: string;
  /** The normalized text. Null for a regular expression. */
  readonly needle: Buffer | null;
  readonly mayNameFile: boolean;
  /** This many more chunks are read without checking Bloom filters, since a common word is in the first few. */
  unfilteredReads = 0;
  readonly #matcher: RegexMatcher | null;
  readonly #history: History;
  readonly #need: RequiredNgrams;
  /** In a chunk, a match must start a word, so "rate limit" does not match "deliberate limitation". */
  readonly #atWordStart: boolean;
  /** What a regular expression found in titles. */
  readonly #titles = new WeakMap<Session, boolean>();
  /** What was read from one generation of the index. */
  #cache: IndexCache = { generation: -1 };

  constructor(term: Pick<TextTerm | RegexTerm, "type" | "text">, history: History, { atWordStart = false } = {}) {
    this.text = term.text;
    this.#history = history;
    this.#atWordStart = atWordStart;
    this.#matcher = term.type === "regex" ? new RegexMatcher(term.text) : null;
    this.needle = this.#matcher ? null : normalizeToBytes(term.text);
    this.mayNameFile = !this.#matcher && FILE_NAME.test(term.text);
    this.#need = this.#matcher?.findNeed(history.masked) ?? requireText(normalizeToBytes(term.text));
  }

  #getCache(): IndexCache {
    const { generation } = this.#history.texts;
    if (generation !== this.#cache.generation) this.#cache = { generation };
    return this.#cache;
  }

  /** The chunks that may hold it. */
  get candidates(): Candidates {
    const cache = this.#getCache();
    cache.candidates ??= this.#history.texts.findCandidates(this.#need);
    return cache.candidates;
  }

  /** False only if it is in the name of no file that the session changed. */
  mayMatchEditedFile(session: Session): boolean {
    if (!this.needle) return false;
    const cache = this.#getCache();
    cache.editors ??= findRowsEditing(this.#history.index, this.needle);
    return cache.editors.has(session.row);
  }

  matchesTitle(session: Session): boolean {
    if (this.needle) {
      const cache = this.#getCache();
      cache.titled ??= this.#history.catalog.searchTitles(this.needle);
      return cache.titled[session.row] === 1;
    }
    const found = this.#titles.get(session) ?? this.findRanges(session.title, 1).length > 0;
    this.#titles.set(session, found);
    return found;
  }

  /**
   * Where it first occurs in the chunk's normalized text, or undefined if it does not. Null for a regular expression,
   * which matches the text itself. `isWanted` limits the search to some entries.
   */
  findFirst(chunk: Chunk, isWanted?: (entry: number) => boolean): Range | null | undefined {
    const { needle } = this;
    if (!needle) {
      const isCounted = (fragment: number) => isWanted?.(chunk.listFragmentEntries()[fragment] ?? 0) ?? true;
      return this.findFragments(chunk).some(isCounted) ? null : undefined;
    }
    const normalized = isWanted ? chunk.normalized : chunk.normalizedView;
    for (let at = findNormalized(normalized, needle); at >= 0; ) {
      const isInWord = this.#atWordStart && isWordByte(normalized, at) && isWordByte(normalized, at - 1);
      if (!isInWord && (isWanted?.(chunk.findEntryAt(at)) ?? true)) return [at, at + needle.length];
      at = findNormalized(normalized, needle, isInWord ? at + 1 : normalized.indexOf(FRAGMENT_END, at));
    }
    return undefined;
  }

  /** The indexes of the chunk's fragments that match. */
  findFragments(chunk: Chunk): number[] {
    if (!this.needle)
      return this.#matcher?.findRangesInEach(chunk.getFragments(), 1).flatMap(([range], i) => (range ? i : [])) ?? [];
    return chunk.findFragments(this.needle);
  }

  findRanges(text: string, limit: number): Range[] {
    return this.#matcher ? (this.#matcher.findRanges([text], limit)[0] ?? []) : locate(text, [this.text], limit);
  }

  /** What a regular expression matches in some texts. */
  listNeedles(texts: readonly string[], limit: number): string[] {
    const found = this.#matcher?.findRanges(texts, limit) ?? [];
    return found.flatMap((ranges, i) => ranges.map((range) => texts[i]?.slice(...range).slice(0, 500) ?? ""));
  }
}
