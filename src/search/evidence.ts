/** What exact matches in any text add to a session tree's score, beside BM25 over the conversation. */
import { fold } from "../model/normalize.ts";
import { keepRecent } from "../model/recent.ts";
import type { Steps } from "../model/resumable.ts";
import type { Corpus } from "./bm25.ts";
import type { Family } from "./catalog.ts";
import { createTarget, findClusters, findHits } from "./proximity.ts";
import { isCommonWord, type WordContext } from "./query-words.ts";
import { BEST_WEIGHT, type ChunkSpot, type Finding, weighLane } from "./scanner.ts";
import { Probe } from "./term-matcher.ts";

export type Evidence = Readonly<{
  /** The score for a match of weight 1. */
  worth: number;
  /** How rare it is, from 0 up to 1 when only one session tree has it. */
  rarity: number;
  /** The indexes of the session trees that may have it. With `isPartial`, the search stopped early and missed some. */
  places: readonly number[];
  isPartial?: boolean;
  /** Bounds the weight from `find` without reading text. It holds for `places`, and for a single word for any tree. */
  estimate(place: number): number;
  find(family: Family): Steps<Finding | null>;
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
const ENOUGH_HOLDERS = 8;
/** A long phrase ranks first however common it is, so the search continues until it has a page of matches. */
const LONG_PHRASE = { factor: 4, holders: 20 };
/** Just enough to keep a session tree that has a common word only in its tool text. */
const COMMON_WORTH = 0.01;
const PIECE = { shortest: 8, mostWords: 6, factor: 2, mostText: 2000 };
/** What differs between two occurrences of one error: folders, hashes and numbers. */
const VARIABLE_PART = /(?<![^\s'"(])[^\s'"(]*[/\\]|\b(?=[\da-f-]*\d)[\da-f-]{7,}\b|\b0x[\da-f]+|\d+(?:[.:]\d+)*/gi;

function rate({ corpus }: WordContext, holders: number, factor: number): Pick<Evidence, "worth" | "rarity"> {
  const idf = corpus.computeIdf(Math.max(1, holders));
  return { worth: factor * idf, rarity: idf / corpus.computeIdf(1) };
}

/** Evidence for a word as exact text. Its rarity is estimated from the Bloom filters alone. */
export function createWordEvidence(context: WordContext, probe: Probe, factor: number): Evidence {
  const { scanner, corpus } = context;
  const find = (family: Family) => scanner.find(probe, family);
  if (isCommonWord(context, probe.text))
    return { worth: COMMON_WORTH, rarity: 0, places: corpus.allPlaces, estimate: () => BEST_WEIGHT, find };
  const { places, weights } = scanner.listCandidates(probe, corpus);
  return {
    ...rate(context, places.length, factor),
    places,
    estimate: (place) => weights[place] ?? 0,
    find,
  };
}

/** The whole name of a file that the session tree changed. */
export function createFileEvidence(context: WordContext, probe: Probe, factor: number): Evidence {
  const { scanner, corpus } = context;
  const places = corpus.families.flatMap((family, place) => (scanner.mayHaveEdited(probe, family) ? place : []));
  return {
    ...rate(context, places.length, factor),
    places,
    estimate: () => 1,
    *find(family) {
      const spot = scanner.findEdit(probe, family);
      yield;
      return spot && { weight: 1, spot };
    },
  };
}

/** A phrase means much the same wherever it occurs, so the text kind matters less than for a word. */
const flatten = (weight: number) => (weight > 0 ? 0.6 + 0.4 * weight : 0);

export function* createPhraseEvidence(
  context: WordContext,
  probe: Probe,
  factor: number,
  most: number,
): Steps<Evidence> {
  const { scanner, corpus } = context;
  const { places: candidates, weights } = scanner.listCandidates(probe, corpus);
  const enough = factor >= LONG_PHRASE.factor ? LONG_PHRASE.holders : ENOUGH_HOLDERS;
  const holders: number[] = [];
  let [checked, chunks] = [0, 0];
  for (; checked < candidates.length && chunks < most && holders.length < enough; checked++) {
    const place = candidates[checked] ?? 0;
    const family = corpus.families[place];
    if (!family) continue;
    if ((yield* scanner.find(probe, family))?.weight) holders.push(place);
    else chunks += scanner.listChunks(probe, family).length;
  }
  return {
    ...rate(context, (Math.max(1, holders.length) * candidates.length) / Math.max(1, checked), factor),
    places: holders,
    isPartial: checked < candidates.length,
    estimate: (place) => flatten(weights[place] ?? 0),
    *find(family) {
      const finding = yield* scanner.find(probe, family);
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
export function createLineProbe({ history }: WordContext, pieces: readonly { text: string }[]): Probe {
  const quote = (text: string) => text.slice(0, 200).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const text = pieces
    .slice(0, 4)
    .map((piece) => quote(piece.text))
    .join(".{0,80}?");
  return new Probe({ type: "regex", text }, history);
}

/** The chunks that may contain all the terms, by the index of their session tree. Null if there are too many. */
function listSharedChunks(
  context: WordContext,
  probes: readonly Probe[],
  most: number,
): Map<number, ChunkSpot[]> | null {
  const rare = probes.filter(({ text }) => !isCommonWord(context, text));
  const [first, ...others] = (rare.length > 0 && most > CHUNK_LIMITS.usual.cluster ? probes : rare).map(
    (probe) => probe.candidates,
  );
  const { corpus, scanner } = context;
  const shared = new Map<number, ChunkSpot[]>();
  const chunks = first?.intersect(others, most);
  if (!chunks) return null;
  for (const { source, ref } of chunks) {
    const place = corpus.findPlace(source);
    const session = corpus.families[place]?.members.find(({ row }) => row === source);
    if (session && scanner.reach.lanes.includes(ref.lane))
      shared.set(place, [...(shared.get(place) ?? []), { session, ref, range: null }]);
  }
  return shared;
}

const clustersByCorpus = new WeakMap<Corpus, Map<string, Evidence | null>>();

/** Evidence for all the words together, in any order. It is cached, since typing a stop word changes none of them. */
export function* createClusterEvidence(
  context: WordContext,
  probes: readonly Probe[],
  most: number,
): Steps<Evidence | null> {
  const clusters = clustersByCorpus.get(context.corpus) ?? new Map<string, Evidence | null>();
  const key = `${most} ${probes.map(({ text }) => text).join(" ")}`;
  const evidence = clusters.has(key) ? (clusters.get(key) ?? null) : yield* findClusterHolders(context, probes, most);
  keepRecent(clusters, key, evidence, 4);
  clustersByCorpus.set(context.corpus, clusters);
  return evidence;
}

function* findClusterHolders(context: WordContext, probes: readonly Probe[], most: number): Steps<Evidence | null> {
  const { history, scanner, corpus } = context;
  const targets = probes.map(({ text }) => createTarget([fold(text)], 1));
  const findings = new Map<Family, Finding>();
  const places: number[] = [];
  for (const [place, spots] of listSharedChunks(context, probes, most) ?? []) {
    if (places.length === ENOUGH_HOLDERS) return null;
    const family = corpus.families[place];
    for (const spot of spots.sort((a, b) => weighLane(b.ref.lane) - weighLane(a.ref.lane))) {
      const chunk = history.texts.chunk(spot.ref);
      const folded = chunk?.foldedForNow ?? Buffer.alloc(0);
      const holdsAll = targets.every(({ roots }) => roots.some((root) => folded.includes(root)));
      const clusters = holdsAll ? findClusters(folded, findHits(folded, targets), targets.length) : [];
      const range = clusters.find(([start]) => chunk && !scanner.isInOwnCall(spot, chunk, start));
      yield;
      if (!range || !family) continue;
      findings.set(family, { weight: flatten(weighLane(spot.ref.lane)), spot: { ...spot, range } });
      places.push(place);
      break;
    }
  }
  return {
    ...rate(context, places.length, probes.length),
    places,
    estimate: () => 1,
    *find(family) {
      yield;
      return findings.get(family) ?? null;
    },
  };
}
