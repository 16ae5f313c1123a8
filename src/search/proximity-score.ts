/** Scores how close together a query's words are in the best chunks of a session tree's conversation. */
import { fold, foldToBytes } from "../model/normalize.ts";
import type { Steps } from "../model/resumable.ts";
import { saturate } from "./bm25.ts";
import type { Family } from "./catalog.ts";
import { countPairs, createTarget, findBestWindow, findHits, type Target } from "./proximity.ts";
import type { QueryWord, Term, WordContext } from "./query-words.ts";
import type { ChunkSpot } from "./scanner.ts";
import type { ScoredSpot } from "./scoring.ts";

const CHUNKS_READ = 3;
/** Two adjacent query words that occur together count as an extra term of this weight. */
const PAIR_FACTOR = 0.8;
const PASSAGE_FACTOR = 1.3;

type Measurement = Readonly<{ score: number; passage: ScoredSpot | null }>;

export class Closeness {
  readonly #measured = new WeakMap<Family, Measurement>();
  readonly #context: WordContext;
  readonly #terms: readonly Term[];
  readonly #targets: readonly Target[];
  /** For tool text, which has no forms in the word index. */
  readonly #exactTargets: readonly Target[];

  constructor(context: WordContext, words: readonly QueryWord[]) {
    this.#context = context;
    const terms = words.flatMap((word) => word.terms).filter(({ holders }) => holders > 0);
    this.#terms = terms;
    this.#targets = terms.map(({ forms, weight }) => createTarget(forms.keys(), weight));
    this.#exactTargets = words
      .filter(({ probe }) => probe.needle)
      .map(({ probe, correction }) => createTarget([fold(probe.text), fold((correction ?? probe).text)], 1));
  }

  /** The conversation chunks that contain any term, sorted by the total weight of their terms. */
  listChunks({ members }: Family): ChunkSpot[] {
    const { history, scanner } = this.#context;
    const { words } = history.texts;
    const postings = this.#terms.map(({ forms }) => [...forms.keys()].map((form) => words.readPostings(form)));
    const weigh = (id: number) =>
      this.#terms.reduce((sum, { weight }, i) => (postings[i]?.some((each) => each.has(id)) ? sum + weight : sum), 0);
    return (this.#terms.length > 0 ? members : [])
      .flatMap((session) =>
        words.listConversation(session.row).map(({ id, ref }) => ({ session, ref, worth: weigh(id) })),
      )
      .filter(({ ref, worth }) => worth > 0 && scanner.reach.lanes.includes(ref.lane))
      .sort((a, b) => b.worth - a.worth || a.ref.lane - b.ref.lane)
      .map(({ session, ref }) => ({ session, ref, range: null }));
  }

  /** Returns the session tree's proximity score and its best passage. */
  *measure(family: Family): Steps<Measurement> {
    const known = this.#measured.get(family);
    if (known) return known;
    const targets = this.#targets;
    const pairs = new Float32Array(targets.length);
    let passage: ScoredSpot | null = null;
    let bestWindow = 0;
    const findWindow = (folded: Buffer) => {
      const hits = findHits(folded, targets);
      countPairs(folded, hits, pairs);
      const window = findBestWindow(hits, targets);
      bestWindow = Math.max(bestWindow, window?.score ?? 0);
      return window;
    };
    for (const spot of this.listChunks(family).slice(0, targets.length > 1 ? CHUNKS_READ : 1)) {
      const window = findWindow(this.#context.history.texts.chunk(spot.ref)?.folded ?? Buffer.alloc(0));
      if (window && (!passage || window.score > passage.score + 1e-4))
        passage = { score: window.score, spot: { ...spot, range: window.range } };
      yield;
    }
    // Any other title is the start of the first prompt, which has been read.
    const { named, title } = family.session;
    if (named && this.#context.scanner.reach.title) findWindow(foldToBytes(title));
    const weighPair = (i: number) => ((targets[i]?.weight ?? 0) + (targets[i + 1]?.weight ?? 0)) / 2;
    const forPairs = pairs.reduce((sum, count, i) => sum + PAIR_FACTOR * weighPair(i) * saturate(count), 0);
    const measurement = { score: forPairs + PASSAGE_FACTOR * bestWindow, passage };
    this.#measured.set(family, measurement);
    return measurement;
  }

  /** Moves a location to the passage of its chunk that has most of the words. */
  refine(spot: ChunkSpot): ChunkSpot {
    const { history, scanner } = this.#context;
    const chunk = history.texts.chunk(spot.ref);
    if (!chunk) return spot;
    const hits = findHits(chunk.folded, this.#exactTargets).filter(
      ({ start }) => !scanner.isInOwnCall(spot, chunk, start),
    );
    return { ...spot, range: findBestWindow(hits, this.#exactTargets)?.range ?? spot.range };
  }
}
