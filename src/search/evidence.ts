/** What exact matches in any text add to a session tree's score, beside BM25 over the conversation. */

import { setLruEntry } from "../model/lru.ts";
import { getOrCreate } from "../model/memoize.ts";
import { normalize } from "../model/normalize.ts";
import type { Resumable } from "../model/resumable.ts";
import type { Corpus } from "./bm25.ts";
import type { SessionTree } from "./catalog.ts";
import { createTarget, findClusters, findHits } from "./proximity.ts";
import { isCommonWord, type WordContext } from "./query-words.ts";
import { type ChunkLocation, TITLE_WEIGHT, type WeightedMatch, weighTextKind } from "./scanner.ts";
import { TermMatcher } from "./term-matcher.ts";

export type MatchEvidence = Readonly<{
  /** The score for a match of weight 1. */
  worth: number;
  /** How rare it is, from 0 up to 1 when only one session tree has it. */
  rarity: number;
  /** The indexes of the session trees that may have it. With `isPartial`, the search stopped early and missed some. */
  places: readonly number[];
  isPartial?: boolean;
  /** Bounds the weight from `find` without reading text. It holds for `places`, and for a single word for any tree. */
  estimate(place: number): number;
  find(tree: SessionTree): Resumable<WeightedMatch | null>;
}>;

/**
 * Bloom filters have false positives, so chunks are read to confirm a phrase, up to a limit. The limit is higher for a
 * query that is probably an exact quote: a few words, of which the last is complete.
 */
export const CHUNK_LIMITS = {
  usual: { phrase: 40, cluster: 40 },
  thorough: { phrase: 130, cluster: 1200 },
};
/** A text that this many session trees contain is too common to distinguish them. */
const ENOUGH_MATCHES = 8;
/** A long phrase ranks first however common it is, so the search continues until it has a page of matches. */
const LONG_PHRASE = { factor: 4, holders: 20 };
/** Just enough to keep a session tree that has a common word only in its tool text. */
const COMMON_WORTH = 0.01;
const PIECE = { shortest: 8, mostWords: 6, factor: 2, mostText: 2000 };
/** What differs between two occurrences of one error: folders, hashes and numbers. */
const VARIABLE_PART = /(?<![^\s'"(])[^\s'"(]*[/\\]|\b(?=[\da-f-]*\d)[\da-f-]{7,}\b|\b0x[\da-f]+|\d+(?:[.:]\d+)*/gi;

function scoreRarity(corpus: Corpus, holders: number, factor: number): Pick<MatchEvidence, "worth" | "rarity"> {
  const idf = corpus.computeIdf(Math.max(1, holders));
  return { worth: factor * idf, rarity: idf / corpus.computeIdf(1) };
}

/** Evidence for a word as exact text. Its rarity is estimated from the Bloom filters alone. */
export function createWordEvidence(context: WordContext, matcher: TermMatcher, factor: number): MatchEvidence {
  const { scanner, corpus } = context;
  const find = (tree: SessionTree) => scanner.find(matcher, tree);
  if (isCommonWord(context, matcher.text))
    return { worth: COMMON_WORTH, rarity: 0, places: corpus.allPlaces, estimate: () => TITLE_WEIGHT, find };
  const { places, weights } = scanner.listCandidates(matcher, corpus);
  return { ...scoreRarity(corpus, places.length, factor), places, estimate: (place) => weights[place] ?? 0, find };
}

/** The whole name of a file that the session tree changed. */
export function createFileEvidence(
  { scanner, corpus }: WordContext,
  matcher: TermMatcher,
  factor: number,
): MatchEvidence {
  const places = corpus.trees.flatMap((tree, place) => (scanner.mayHaveEdited(matcher, tree) ? place : []));
  return {
    ...scoreRarity(corpus, places.length, factor),
    places,
    estimate: () => 1,
    *find(tree) {
      const location = scanner.findEdit(matcher, tree);
      yield;
      return location && { weight: 1, location };
    },
  };
}

/** A phrase means much the same wherever it occurs, so the text kind matters less than for a word. */
const flatten = (weight: number) => (weight > 0 ? 0.6 + 0.4 * weight : 0);

export function* createPhraseEvidence(
  { scanner, corpus }: WordContext,
  matcher: TermMatcher,
  factor: number,
  most: number,
): Resumable<MatchEvidence> {
  const { places: candidates, weights } = scanner.listCandidates(matcher, corpus);
  const enough = factor >= LONG_PHRASE.factor ? LONG_PHRASE.holders : ENOUGH_MATCHES;
  const holders: number[] = [];
  let [checked, chunks] = [0, 0];
  for (; checked < candidates.length && chunks < most && holders.length < enough; checked++) {
    const place = candidates[checked] ?? 0;
    const tree = corpus.trees[place];
    if (!tree) continue;
    if ((yield* scanner.find(matcher, tree))?.weight) holders.push(place);
    else chunks += scanner.listChunks(matcher, tree).length;
  }
  return {
    ...scoreRarity(corpus, (Math.max(1, holders.length) * candidates.length) / Math.max(1, checked), factor),
    places: holders,
    isPartial: checked < candidates.length,
    estimate: (place) => flatten(weights[place] ?? 0),
    *find(tree) {
      const finding = yield* scanner.find(matcher, tree);
      return finding && { ...finding, weight: flatten(finding.weight) };
    },
  };
}

/** The parts of a pasted error that stay the same when it recurs. */
export function splitIntoPieces(text: string): { text: string; factor: number }[] {
  const pieces = text
    .slice(0, PIECE.mostText)
    .split(VARIABLE_PART)
    .map((piece) => piece.replace(/^[\s:;,.'")]+|[\s:;,.'"(]+$/g, ""));
  const long = pieces.length > 1 ? [...new Set(pieces)].filter((piece) => piece.length >= PIECE.shortest) : [];
  return long.map((text) => ({ text, factor: PIECE.factor * Math.min(PIECE.mostWords, text.split(/\s+/).length) }));
}

/** A pattern that matches the first few pieces in order, with short gaps between them. */
export function createLineMatcher({ history }: WordContext, pieces: readonly { text: string }[]): TermMatcher {
  const quote = (text: string) => text.slice(0, 200).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const quoted = pieces.slice(0, 4).map(({ text }) => quote(text));
  return new TermMatcher({ type: "regex", text: quoted.join(".{0,80}?") }, history);
}

/** The chunks that may contain all the terms, by the index of their session tree. Null if there are too many. */
function listSharedChunks(
  context: WordContext,
  matchers: readonly TermMatcher[],
  most: number,
): Map<number, ChunkLocation[]> | null {
  const rare = matchers.filter(({ text }) => !isCommonWord(context, text));
  const filtering = rare.length > 0 && most > CHUNK_LIMITS.usual.cluster ? matchers : rare;
  const [first, ...others] = filtering.map((matcher) => matcher.candidates);
  const { corpus, scanner } = context;
  const shared = new Map<number, ChunkLocation[]>();
  const chunks = first?.intersect(others, most);
  if (!chunks) return null;
  for (const { source, ref } of chunks) {
    const place = corpus.findTreeIndex(source);
    const session = corpus.trees[place]?.members.find(({ row }) => row === source);
    if (session && scanner.scope.textKinds.includes(ref.textKind))
      getOrCreate(shared, place, () => []).push({ session, ref, range: null });
  }
  return shared;
}

const clustersByCorpus = new WeakMap<Corpus, Map<string, MatchEvidence | null>>();

/** Evidence for all the words together, in any order. It is cached, since typing a stop word changes none of them. */
export function* createClusterEvidence(
  context: WordContext,
  matchers: readonly TermMatcher[],
  most: number,
): Resumable<MatchEvidence | null> {
  const clusters = getOrCreate(clustersByCorpus, context.corpus, () => new Map());
  const key = `${most} ${matchers.map(({ text }) => text).join(" ")}`;
  const evidence = clusters.has(key) ? (clusters.get(key) ?? null) : yield* findClusterMatches(context, matchers, most);
  setLruEntry(clusters, key, evidence, 4);
  return evidence;
}

function* findClusterMatches(
  context: WordContext,
  matchers: readonly TermMatcher[],
  most: number,
): Resumable<MatchEvidence | null> {
  const { history, scanner, corpus } = context;
  const targets = matchers.map(({ text }) => createTarget([normalize(text)], 1));
  const matches = new Map<SessionTree, WeightedMatch>();
  const places: number[] = [];
  for (const [place, locations] of listSharedChunks(context, matchers, most) ?? []) {
    if (places.length === ENOUGH_MATCHES) return null;
    const tree = corpus.trees[place];
    for (const location of locations.sort((a, b) => weighTextKind(b.ref.textKind) - weighTextKind(a.ref.textKind))) {
      const chunk = history.texts.readChunk(location.ref);
      const normalized = chunk?.normalizedView ?? Buffer.alloc(0);
      const holdsAll = targets.every(({ roots }) => roots.some((root) => normalized.includes(root)));
      const clusters = holdsAll ? findClusters(normalized, findHits(normalized, targets), targets.length) : [];
      const range = clusters.find(([start]) => chunk && !scanner.isInOwnCall(location, chunk, start));
      yield;
      if (!range || !tree) continue;
      matches.set(tree, { weight: flatten(weighTextKind(location.ref.textKind)), location: { ...location, range } });
      places.push(place);
      break;
    }
  }
  return {
    ...scoreRarity(corpus, places.length, matchers.length),
    places,
    estimate: () => 1,
    *find(tree) {
      yield;
      return matches.get(tree) ?? null;
    },
  };
}
