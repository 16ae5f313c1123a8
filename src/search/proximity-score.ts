/** Scores how close together a query's words are in the best chunks of a session tree's conversation. */
import { normalize, normalizeToBytes } from "../model/normalize.ts";
import type { Resumable } from "../model/resumable.ts";
import { saturate } from "./bm25.ts";
import type { SessionTree } from "./catalog.ts";
import { countPairs, createTarget, findBestWindow, findHits, type ProximityTarget } from "./proximity.ts";
import type { IndexTerm, QueryWord, WordContext } from "./query-words.ts";
import type { ChunkLocation } from "./scanner.ts";
import type { ScoredLocation } from "./scoring.ts";

const CHUNKS_READ = 3;
/** Two adjacent query words that occur together count as an extra term of this weight. */
const PAIR_FACTOR = 0.8;
const PASSAGE_FACTOR = 1.3;

type Measurement = Readonly<{ score: number; passage: ScoredLocation | null }>;

export class ProximityScorer {
  readonly #measured = new WeakMap<SessionTree, Measurement>();
  readonly #context: WordContext;
  readonly #terms: readonly IndexTerm[];
  readonly #targets: readonly ProximityTarget[];
  /** For tool text, which has no forms in the word index. */
  readonly #exactTargets: readonly ProximityTarget[];

  constructor(context: WordContext, words: readonly QueryWord[]) {
    this.#context = context;
    this.#terms = words.flatMap((word) => word.terms).filter(({ holders }) => holders > 0);
    this.#targets = this.#terms.map(({ forms, weight }) => createTarget(forms.keys(), weight));
    this.#exactTargets = words
      .filter(({ matcher }) => matcher.needle)
      .map(({ matcher, correction }) =>
        createTarget([normalize(matcher.text), normalize((correction ?? matcher).text)], 1),
      );
  }

  /** The conversation chunks that contain any term, sorted by the total weight of their terms. */
  listChunks({ members }: SessionTree): ChunkLocation[] {
    const { history, scanner } = this.#context;
    const { words } = history.texts;
    const postings = this.#terms.map(({ forms }) => [...forms.keys()].map((form) => words.readPostings(form)));
    const weigh = (id: number) =>
      this.#terms.reduce((sum, { weight }, i) => (postings[i]?.some((each) => each.has(id)) ? sum + weight : sum), 0);
    return (this.#terms.length > 0 ? members : [])
      .flatMap((session) =>
        words.listConversation(session.row).map(({ id, ref }) => ({ session, ref, worth: weigh(id) })),
      )
      .filter(({ ref, worth }) => worth > 0 && scanner.scope.textKinds.includes(ref.textKind))
      .sort((a, b) => b.worth - a.worth || a.ref.textKind - b.ref.textKind)
      .map(({ session, ref }) => ({ session, ref, range: null }));
  }

  /** Returns the session tree's proximity score and its best passage. */
  *measure(tree: SessionTree): Resumable<Measurement> {
    const known = this.#measured.get(tree);
    if (known) return known;
    const targets = this.#targets;
    const pairs = new Float32Array(targets.length);
    let passage: ScoredLocation | null = null;
    let bestWindow = 0;
    const findWindow = (normalized: Buffer) => {
      const hits = findHits(normalized, targets);
      countPairs(normalized, hits, pairs);
      const window = findBestWindow(hits, targets);
      bestWindow = Math.max(bestWindow, window?.score ?? 0);
      return window;
    };
    for (const location of this.listChunks(tree).slice(0, targets.length > 1 ? CHUNKS_READ : 1)) {
      const window = findWindow(this.#context.history.texts.readChunk(location.ref)?.normalized ?? Buffer.alloc(0));
      if (window && (!passage || window.score > passage.score + 1e-4))
        passage = { score: window.score, location: { ...location, range: window.range } };
      yield;
    }
    // Any other title is the start of the first prompt, which has been read.
    const { named, title } = tree.session;
    if (named && this.#context.scanner.scope.title) findWindow(normalizeToBytes(title));
    const weighPair = (i: number) => ((targets[i]?.weight ?? 0) + (targets[i + 1]?.weight ?? 0)) / 2;
    const forPairs = pairs.reduce((sum, count, i) => sum + PAIR_FACTOR * weighPair(i) * saturate(count), 0);
    const measurement = { score: forPairs + PASSAGE_FACTOR * bestWindow, passage };
    this.#measured.set(tree, measurement);
    return measurement;
  }

  /** Moves a location to the passage of its chunk that has most of the words. */
  refine(location: ChunkLocation): ChunkLocation {
    const { history, scanner } = this.#context;
    const chunk = history.texts.readChunk(location.ref);
    if (!chunk) return location;
    const hits = findHits(chunk.normalized, this.#exactTargets).filter(
      ({ start }) => !scanner.isInOwnCall(location, chunk, start),
    );
    return { ...location, range: findBestWindow(hits, this.#exactTargets)?.range ?? location.range };
  }
}
