/** Scores session trees for a query: first an upper bound from the indexes, then the true score from their text. */
import type { Resumable } from "../model/resumable.ts";
import type { Period } from "../model/time-spec.ts";
import { UNSPACED } from "../model/words.ts";
import { TEXT_KIND } from "../store/text-kinds.ts";
import { saturate } from "./bm25.ts";
import type { SessionTree } from "./catalog.ts";
import {
  CHUNK_LIMITS,
  createClusterEvidence,
  createFileEvidence,
  createLineMatcher,
  createPhraseEvidence,
  createWordEvidence,
  type MatchEvidence,
  splitIntoPieces,
} from "./evidence.ts";
import type { PlainWords } from "./plain-words.ts";
import { CORRECTION_SHARE, type QueryWord, type WordContext } from "./query-words.ts";
import type { MatchLocation } from "./scanner.ts";
import type { TermMatcher } from "./term-matcher.ts";
import { measureTimeFit } from "./time-words.ts";

/** A location that added to a score, and how much it added. */
export type ScoredLocation = Readonly<{ score: number; location: MatchLocation }>;

export type Assessment = Readonly<{
  score: number;
  /** The plain words that the session tree has in no form. */
  missing: readonly string[];
  /** The share of the plain words that it has, with rare ones counting more. */
  coverage: number;
  /** The best of the phrases, clusters and changed files that it has. */
  passage: ScoredLocation | null;
  /** The best of the single words that were found as exact text. */
  word: ScoredLocation | null;
}>;

type ScoredWord = Readonly<{
  word: QueryWord;
  /** The word as typed, then its correction. */
  evidence: readonly MatchEvidence[];
  /** For each session tree: 1 if its conversation, or the name of its project, has the word. */
  known: Uint8Array;
  weight: number;
}>;

const FILE_FACTOR = { alone: 5, withOthers: 1 };
const MAX_PHRASE_WORDS = 8;
const LONG_PHRASE = 4;
const CLUSTER_WORDS = { least: 2, most: 6 };
/** The most that proximity adds for a term, as a multiple of its weight. */
const MAX_PROXIMITY_FACTOR = 2;
const MAX_PIECES = 5;
const PROJECT_FACTOR = 0.5;
/** What an ordinary word counts in tool text, where code counts 1. */
const PLAIN_WORD_FACTOR = 0.7;
/** The bonuses for a unique cluster and for the named time, as fractions of the best score for scattered words. */
const CLUSTER_SHARE = 0.4;
const TIME_SHARE = 1;

const pickBetter = (a: ScoredLocation | null, score: number, location: MatchLocation | null | undefined) =>
  location && (!a || score > a.score) ? { score, location } : a;

/** The share of a word's terms that a session tree's conversation has. */
function measureTerms({ terms }: QueryWord, place: number): number {
  let [held, all] = [0, 0];
  for (const { frequencies, weight } of terms) {
    all += weight;
    if (frequencies[place]) held += weight;
  }
  return held === 0 ? 0 : held / all;
}

/** Korean adds particles and endings to a word, so a third of its pairs of characters are enough. */
function markMatchingTrees({ text, isCode, terms }: QueryWord, known: Uint8Array): void {
  const wholes = terms.filter(({ isPart }) => !isPart);
  if (wholes.length === 0 || (isCode && !/^[\p{L}\p{N}]+$/u.test(text))) return;
  const needed = /^\p{sc=Hangul}+$/u.test(text) ? Math.ceil(wholes.length / 3) : wholes.length;
  for (const { frequencies } of wholes)
    for (let place = 0; place < known.length; place++) if (frequencies[place]) known[place] = (known[place] ?? 0) + 1;
  for (let place = 0; place < known.length; place++) known[place] = (known[place] ?? 0) >= needed ? 1 : 0;
}

export class Scorer {
  /** An upper bound on the score from `assess`, for each session tree. */
  readonly bounds: Float32Array;
  readonly #context: WordContext;
  /** The part of each session tree's score that is known without reading text. */
  readonly #base: Float32Array;
  readonly #words: ScoredWord[] = [];
  readonly #passages: { evidence: MatchEvidence; worth: number; places: ReadonlySet<number> }[] = [];

  static *create(context: WordContext, words: readonly QueryWord[], plain: PlainWords): Resumable<Scorer> {
    const scorer = new Scorer(context);
    for (const word of words) {
      scorer.#addWord(word);
      yield;
    }
    if (plain.time) scorer.#addTime(plain.time);
    yield* scorer.#addPassages(words, plain);
    return scorer;
  }

  private constructor(context: WordContext) {
    this.#context = context;
    this.#base = new Float32Array(context.corpus.trees.length);
    this.bounds = new Float32Array(context.corpus.trees.length);
  }

  #addToBase(place: number, score: number): void {
    this.#base[place] = (this.#base[place] ?? 0) + score;
    this.bounds[place] = (this.bounds[place] ?? 0) + score;
  }

  #addWord(word: QueryWord): void {
    const { trees } = this.#context.corpus;
    const known = new Uint8Array(trees.length);
    for (const { frequencies, weight } of word.terms) {
      for (let place = 0; place < frequencies.length; place++)
        if (frequencies[place]) this.#addToBase(place, weight * saturate(frequencies[place] ?? 0));
    }
    markMatchingTrees(word, known);
    if (!word.isStrict) this.#addProjects(word, known);
    const factor = word.isCode ? 1 : PLAIN_WORD_FACTOR;
    const evidence = [createWordEvidence(this.#context, word.matcher, factor)];
    if (word.correction) evidence.push(createWordEvidence(this.#context, word.correction, factor * CORRECTION_SHARE));
    for (const { places, worth, estimate } of evidence) {
      for (const place of places)
        if (word.isCode || !known[place]) this.bounds[place] = (this.bounds[place] ?? 0) + worth * estimate(place);
    }
    const weight = Math.max(evidence[0]?.worth ?? 0, ...word.terms.map((term) => term.weight));
    this.#words.push({ word, evidence, known, weight });
  }

  /** Queries often name the project, but its sessions seldom do. */
  #addProjects({ text }: QueryWord, known: Uint8Array): void {
    const { corpus, scanner } = this.#context;
    const isEverywhere = scanner.scope.title && scanner.scope.textKinds.includes(TEXT_KIND.output);
    const places = isEverywhere ? corpus.findByProjectName(text) : [];
    for (const place of places) {
      known[place] = 1;
      this.#addToBase(place, PROJECT_FACTOR * corpus.computeIdf(places.length));
    }
  }

  *#addPassages(words: readonly QueryWord[], { phrase, timelessPhrase, time, pastes }: PlainWords): Resumable<void> {
    const context = this.#context;
    const { scanner } = context;
    const plain = words.filter(({ matcher }) => matcher.needle && phrase.includes(matcher.text));
    const best = this.#findBestBound();
    const length = Math.max(plain.length, phrase.split(" ").length);
    const isUnfinished = plain.some((word) => word.isUnfinished);
    const limits = CHUNK_LIMITS[length >= 3 && !isUnfinished ? "thorough" : "usual"];
    const findPhrase = (matcher: TermMatcher, factor: number) =>
      createPhraseEvidence(context, matcher, factor, limits.phrase);
    // A single word needs this only to come before its corrections and parts.
    const [only] = plain;
    if (length > 1 || (only && (only.isCode || only.correction || UNSPACED.test(phrase)))) {
      const matcher = scanner.getMatcher(phrase, { atWordStart: length > 1 && pastes.length === 0 });
      const evidence = yield* findPhrase(matcher, Math.min(length, MAX_PHRASE_WORDS));
      // A long phrase, or one that only one session tree has, is worth more than any score for scattered words.
      const forProximity =
        MAX_PROXIMITY_FACTOR *
        words.flatMap(({ terms }) => terms).reduce((sum, { holders, weight }) => sum + (holders ? weight : 0), 0);
      this.#addPassage(evidence, (best + forProximity) * (length >= LONG_PHRASE ? 1 : evidence.rarity ** 2));
    }
    if (timelessPhrase !== phrase && timelessPhrase.includes(" "))
      this.#addPassage(yield* findPhrase(scanner.getMatcher(timelessPhrase), Math.min(plain.length, MAX_PHRASE_WORDS)));
    // A time expression can also be the session's topic, as in "today view".
    if (time && time.text !== phrase)
      this.#addPassage(yield* findPhrase(scanner.getMatcher(time.text, { atWordStart: true }), 1));
    const isError = pastes.length > 0 || (length > 2 && /\d:\d|[/\\].*\.|[\da-f]{7}/.test(phrase));
    const pieces = isError ? splitIntoPieces(phrase) : [];
    for (const { text, factor } of pieces.toSorted((a, b) => b.factor - a.factor).slice(0, MAX_PIECES))
      this.#addPassage(yield* findPhrase(scanner.getMatcher(text), factor));
    if (pieces.length > 1) this.#addPassage(yield* findPhrase(createLineMatcher(context, pieces), MAX_PHRASE_WORDS));
    if (plain.length >= CLUSTER_WORDS.least && plain.length <= CLUSTER_WORDS.most && !isUnfinished) {
      const matchers = plain.map(({ matcher, correction }) => correction ?? matcher);
      const { cluster: most } = plain.length >= 3 && length <= 4 ? limits : CHUNK_LIMITS.usual;
      const cluster = yield* createClusterEvidence(context, matchers, most);
      if (cluster) this.#addPassage(cluster, CLUSTER_SHARE * best * cluster.rarity ** 2);
    }
    const factor = words.length === 1 ? FILE_FACTOR.alone : FILE_FACTOR.withOthers;
    for (const { matcher, correction } of words) {
      const name = correction?.mayNameFile ? correction : matcher;
      if (name.mayNameFile) this.#addPassage(createFileEvidence(context, name, factor), words.length === 1 ? best : 0);
    }
  }

  #findBestBound(): number {
    return this.bounds.reduce((most, bound) => Math.max(most, bound), 0);
  }

  /** Enough to lift a fair match from that time over a better one from another. */
  #addTime(time: Period): void {
    const bonus = TIME_SHARE * this.#findBestBound();
    for (const [place, { session }] of this.#context.corpus.trees.entries())
      if (this.bounds[place]) this.#addToBase(place, bonus * measureTimeFit(session, time));
  }

  #addPassage(evidence: MatchEvidence, extra = 0): void {
    const worth = evidence.worth + extra;
    this.#passages.push({ evidence, worth, places: new Set(evidence.places) });
    for (const place of evidence.places)
      this.bounds[place] = (this.bounds[place] ?? 0) + worth * evidence.estimate(place);
  }

  /** False only if the session tree lacks a plain word. It reads no text. */
  mayBeComplete(place: number): boolean {
    return this.#listUnknown(place).every(({ evidence }) => evidence.some(({ estimate }) => estimate(place) > 0));
  }

  /** Whether the session tree has every plain word. It looks for the rarest first, and stops at one that is missing. */
  *isComplete(tree: SessionTree, place: number): Resumable<boolean> {
    for (const { evidence } of this.#listUnknown(place).sort((a, b) => b.weight - a.weight)) {
      let isHeld = false;
      for (const { find } of evidence) isHeld ||= (yield* find(tree)) !== null;
      if (!isHeld) return false;
    }
    return true;
  }

  #listUnknown(place: number): ScoredWord[] {
    return this.#words.filter(({ word, known }) => !word.isStrict && !known[place]);
  }

  /** With `isThorough`, it also checks the phrases whose search stopped before this tree, and may exceed the bound. */
  *assess(tree: SessionTree, place: number, isThorough: boolean): Resumable<Assessment> {
    let score = this.#base[place] ?? 0;
    let passage: ScoredLocation | null = null;
    let bestWord: ScoredLocation | null = null;
    let [held, wanted] = [0, 0];
    const missing: string[] = [];
    const averageWeight = this.#words.reduce((sum, { weight }) => sum + weight, 0) / this.#words.length;
    for (const { word, evidence, known, weight } of this.#words) {
      let isHeld = known[place] === 1;
      for (const { worth, find } of word.isCode || !isHeld ? evidence : []) {
        const finding = yield* find(tree);
        if (!finding) continue;
        isHeld = true;
        score += worth * finding.weight;
        bestWord = pickBetter(bestWord, worth * finding.weight, finding.location);
        break;
      }
      if (word.isStrict) continue;
      if (!isHeld) missing.push(word.text);
      // Words are weighted half by rarity and half equally, since a word that occurs nowhere would dominate.
      const share = weight + averageWeight;
      held += share * (isHeld ? 1 : measureTerms(word, place));
      wanted += share;
    }
    for (const { evidence, worth, places } of this.#passages) {
      const finding = places.has(place) || (isThorough && evidence.isPartial) ? yield* evidence.find(tree) : null;
      if (!finding?.weight) continue;
      score += worth * finding.weight;
      passage = pickBetter(passage, worth * finding.weight, finding.location);
    }
    return { score, missing, coverage: wanted > 0 ? held / wanted : 1, passage, word: bestWord };
  }
}
