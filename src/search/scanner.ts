/** Searches for exact text in one session tree. */

import { setLruEntry } from "../model/lru.ts";
import { getOrCreate } from "../model/memoize.ts";
import { findNormalized, type Range } from "../model/normalize.ts";
import type { Resumable } from "../model/resumable.ts";
import type { Session } from "../model/session.ts";
import { listTouchedFiles } from "../store/calls.ts";
import type { ChunkRef } from "../store/candidates.ts";
import type { Chunk } from "../store/chunk.ts";
import { toEditedName } from "../store/edited-names.ts";
import { CONVERSATION_KINDS, TEXT_KIND, TEXT_KINDS } from "../store/text-kinds.ts";
import type { Corpus } from "./bm25.ts";
import type { SessionTree } from "./catalog.ts";
import type { CallRef } from "./filters.ts";
import type { History } from "./history.ts";
import { findOwnCalls } from "./own-calls.ts";
import type { SearchScope } from "./scope.ts";
import { TermMatcher } from "./term-matcher.ts";

/** A place in a chunk. `range` counts bytes of its normalized text; null where a regular expression matched. */
export type ChunkLocation = Readonly<{ session: Session; ref: ChunkRef; range: Range | null }>;
export type MatchLocation = ChunkLocation | CallRef;

/** The best match of a text in a session tree. `location` is null for the title. `weight` is 0 in a call to `ah`. */
export type WeightedMatch = Readonly<{ weight: number; location: MatchLocation | null }>;

/** `weights` has an upper bound on the weight from `find` for each session tree. */
type Estimates = Readonly<{ corpus: Corpus; places: readonly number[]; weights: Float32Array }>;

/** What a match counts for in each kind of text. Output is mostly files that the agent only read. */
const TEXT_KIND_WEIGHTS: Readonly<Record<number, number>> = {
  [TEXT_KIND.user]: 1,
  [TEXT_KIND.assistant]: 0.95,
  [TEXT_KIND.other]: 0.95,
  [TEXT_KIND.input]: 0.9,
  [TEXT_KIND.thinking]: 0.9,
  [TEXT_KIND.failure]: 0.7,
  [TEXT_KIND.output]: 0.5,
  [TEXT_KIND.change]: 0.5,
};
/** No other match weighs as much. */
export const TITLE_WEIGHT = 1.1;

export const weighTextKind = (textKind: number) => TEXT_KIND_WEIGHTS[textKind] ?? 0;

/** The highest weight for each bit mask of text kinds. */
const BEST_WEIGHTS = Array.from({ length: 1 << TEXT_KINDS.length }, (_, bits) =>
  Math.max(0, ...TEXT_KINDS.filter((textKind) => bits & (1 << textKind)).map(weighTextKind)),
);

/** Covers a sentence's words and phrases, which are looked up again on each keystroke. */
const CACHED_MATCHERS = 20;
/** Reading this many chunks takes about as long as testing the Bloom filters of a large history. */
const UNFILTERED_READS = 60;
const SLASH = 0x2f;

const scanners = new WeakMap<History, Map<string, Scanner>>();

export class Scanner {
  readonly scope: SearchScope;
  readonly #history: History;
  readonly #textKindMask: number;
  readonly #matchers = new Map<string, TermMatcher>();
  readonly #estimates = new WeakMap<TermMatcher, Estimates>();
  readonly #matches = new WeakMap<TermMatcher, WeakMap<SessionTree, WeightedMatch | null>>();

  /** Queries share a scanner, so that what one keystroke found serves the next. */
  static get(history: History, scope: SearchScope): Scanner {
    const byScope = getOrCreate(scanners, history, () => new Map());
    return getOrCreate(byScope, JSON.stringify(scope), () => new Scanner(history, scope));
  }

  private constructor(history: History, scope: SearchScope) {
    this.#history = history;
    this.scope = scope;
    this.#textKindMask = scope.textKinds.reduce((bits, textKind) => bits | (1 << textKind), 0);
  }

  getMatcher(text: string, { isCommon = false, atWordStart = false } = {}): TermMatcher {
    const key = `${atWordStart} ${text}`;
    const known = this.#matchers.get(key);
    const matcher = known ?? new TermMatcher({ type: "text", text }, this.#history, { atWordStart });
    if (isCommon && !known) matcher.unfilteredReads = UNFILTERED_READS;
    setLruEntry(this.#matchers, key, matcher, CACHED_MATCHERS);
    return matcher;
  }

  /** An upper bound on the weight from `find`, without reading text. It is 0 only if the text is certainly absent. */
  estimate(matcher: TermMatcher, { session, members }: SessionTree): number {
    if (matcher.unfilteredReads > 0 || (this.scope.title && matcher.matchesTitle(session))) return TITLE_WEIGHT;
    const { candidates } = matcher;
    let textKinds = 0;
    for (const { row } of members) textKinds |= candidates.getTextKindMask(row);
    return BEST_WEIGHTS[textKinds & this.#textKindMask] ?? 0;
  }

  /** The indexes of the trees that may contain the text, newest first. They are cached for the next keystroke. */
  listCandidates(matcher: TermMatcher, corpus: Corpus): Estimates {
    const known = this.#estimates.get(matcher);
    if (known?.corpus === corpus) return known;
    const { candidates } = matcher;
    const weights = new Float32Array(corpus.trees.length);
    for (const row of candidates.sources) {
      const place = corpus.findTreeIndex(row);
      const weight = BEST_WEIGHTS[candidates.getTextKindMask(row) & this.#textKindMask] ?? 0;
      if (place >= 0 && weight > (weights[place] ?? 0)) weights[place] = weight;
    }
    const places: number[] = [];
    for (let place = 0; place < weights.length; place++) {
      const tree = corpus.trees[place];
      // A pattern is too slow to try on every title, and a derived title repeats the first prompt anyway.
      const isTried = tree && this.scope.title && (matcher.needle || tree.session.named || this.#textKindMask === 0);
      if (isTried && matcher.matchesTitle(tree.session)) weights[place] = TITLE_WEIGHT;
      if (weights[place]) places.push(place);
    }
    const estimates = { corpus, places, weights };
    this.#estimates.set(matcher, estimates);
    return estimates;
  }

  *find(matcher: TermMatcher, tree: SessionTree): Resumable<WeightedMatch | null> {
    if (this.scope.title && matcher.matchesTitle(tree.session)) return { weight: TITLE_WEIGHT, location: null };
    return this.estimate(matcher, tree) > 0 ? yield* this.findInText(matcher, tree) : null;
  }

  /** As `find`, leaving out the title. */
  *findInText(matcher: TermMatcher, tree: SessionTree): Resumable<WeightedMatch | null> {
    const matches = getOrCreate(this.#matches, matcher, () => new WeakMap());
    if (!matches.has(tree)) matches.set(tree, yield* this.findInChunks(matcher, this.listChunks(matcher, tree)));
    return matches.get(tree) ?? null;
  }

  *findInChunks(matcher: TermMatcher, chunks: readonly ChunkLocation[]): Resumable<WeightedMatch | null> {
    let inOwnCall: WeightedMatch | null = null;
    for (const location of chunks) {
      const chunk = this.#history.texts.readChunk(location.ref);
      const range = chunk && matcher.findFirst(chunk);
      if (range === undefined) matcher.unfilteredReads -= 1;
      if (chunk && range !== undefined) {
        const own = this.#listOwnEntries(location);
        const elsewhere = own.size === 0 ? range : matcher.findFirst(chunk, (entry) => !own.has(entry));
        if (elsewhere !== undefined)
          return { weight: weighTextKind(location.ref.textKind), location: { ...location, range: elsewhere } };
        inOwnCall ??= { weight: 0, location: { ...location, range } };
      }
      yield;
    }
    return inOwnCall;
  }

  isInOwnCall(location: ChunkLocation, chunk: Chunk, at: number): boolean {
    const own = this.#listOwnEntries(location);
    return own.size > 0 && own.has(chunk.findEntryAt(at));
  }

  #listOwnEntries({ session, ref }: ChunkLocation): ReadonlySet<number> {
    return CONVERSATION_KINDS.includes(ref.textKind) ? new Set() : findOwnCalls(this.#history.index, session).entries;
  }

  /** The chunks that may contain the text, highest weight first. */
  listChunks(matcher: TermMatcher, { members }: SessionTree): ChunkLocation[] {
    const locations: ChunkLocation[] = [];
    for (const session of members) {
      const all = matcher.unfilteredReads > 0 ? this.#history.texts.listChunks(session.row) : undefined;
      for (const ref of all && all.length <= UNFILTERED_READS ? all : matcher.candidates.get(session.row))
        if (this.#textKindMask & (1 << ref.textKind)) locations.push({ session, ref, range: null });
    }
    return locations.sort((a, b) => weighTextKind(b.ref.textKind) - weighTextKind(a.ref.textKind));
  }

  /** False only if the session tree changed no file of that name. */
  mayHaveEdited(matcher: TermMatcher, { members }: SessionTree): boolean {
    return (
      this.scope.textKinds.includes(TEXT_KIND.input) && members.some((member) => matcher.mayMatchEditedFile(member))
    );
  }

  /** The first change of a file whose path ends in these whole parts. */
  findEdit({ needle }: TermMatcher, { members }: SessionTree): CallRef | null {
    for (const session of members) {
      for (const { path, entry, edited } of listTouchedFiles(this.#history.index, session)) {
        const name = edited && toEditedName(this.#history.maskName(path), session.cwd);
        if (!name || !needle) continue;
        const at = name.length - needle.length;
        if (at >= 0 && findNormalized(name, needle, at) === at && (name[at - 1] ?? SLASH) === SLASH)
          return { session, number: entry };
      }
    }
    return null;
  }
}
