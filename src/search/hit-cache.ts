/** Caches a query's hits in each session tree: the best passage, the highlights and the matching steps. */
import { normalize } from "../model/normalize.ts";
import type { Resumable } from "../model/resumable.ts";
import type { SessionTree } from "./catalog.ts";
import type { CompiledQuery, ResolvedQuery } from "./compiled-query.ts";
import type { CallRef } from "./filters.ts";
import { chooseHighlights, type Highlights } from "./highlights.ts";
import { findMatchingSteps } from "./matching-steps.ts";
import { type Passage, readPassage } from "./passage.ts";
import type { MatchLocation } from "./scanner.ts";

export type BestMatch = Readonly<{ passage: Passage | null; highlights: Highlights }>;

/** Each result is computed on first use and cached until the session tree changes. */
export class HitCache {
  readonly compiled: CompiledQuery;
  readonly #best = new WeakMap<SessionTree, BestMatch>();
  readonly #steps = new WeakMap<SessionTree, readonly CallRef[]>();
  readonly #listTrees: () => readonly SessionTree[];

  constructor(compiled: CompiledQuery, listTrees: () => readonly SessionTree[]) {
    this.compiled = compiled;
    this.#listTrees = listTrees;
  }

  /** Whether the query has text or call filters, which can match at a location in a transcript. */
  get hasTargets(): boolean {
    return this.compiled.hasText || this.compiled.search.callFilters.length > 0;
  }

  getKnownBest(tree: SessionTree): BestMatch | undefined {
    return this.#best.get(tree);
  }

  getKnownSteps(tree: SessionTree): readonly CallRef[] | undefined {
    return this.#steps.get(tree);
  }

  /** `given` is the passage that semantic search found. */
  *findBest(tree: SessionTree, given?: Passage): Resumable<BestMatch> {
    const known = this.#best.get(tree);
    if (known && (!given || known.passage === given)) return known;
    const { compiled } = this;
    const resolved = yield* this.#resolve();
    let highlights = yield* chooseHighlights(compiled, resolved, tree);
    const location = given
      ? null
      : (compiled.search.findTracedCall(tree) ??
        (resolved && (yield* findBestLocation(resolved, tree))) ??
        compiled.search.listCalls(tree)[0]);
    const passage = given ?? (location ? readPassage(compiled.history, location, highlights) : null);
    const around = passage?.text.slice(Math.max(0, passage.range[0] - 40), passage.range[1] + 40) ?? tree.session.title;
    if (!given && highlights.findRanges(around).length === 0)
      highlights = yield* chooseHighlights(compiled, resolved, tree, { insideWords: true });
    const best = { passage, highlights };
    this.#best.set(tree, best);
    return best;
  }

  /** The matching steps in order. With no words, the calls that pass the filters. */
  *findSteps(tree: SessionTree): Resumable<readonly CallRef[]> {
    const known = this.#steps.get(tree);
    if (known) return known;
    const resolved = yield* this.#resolve();
    const getOrder = ({ session }: CallRef) => tree.members.indexOf(session);
    const found = resolved
      ? yield* findMatchingSteps(resolved, (yield* this.findBest(tree)).highlights, tree)
      : new Map(
          this.compiled.search.listCalls(tree).map((call) => [`${getOrder(call)} ${call.number}`, call]),
        ).values();
    const steps = [...found].sort((a, b) => getOrder(a) - getOrder(b) || a.number - b.number);
    this.#steps.set(tree, steps);
    return steps;
  }

  /** Whether the session tree has every word that counted, as it was typed. */
  *isExact(tree: SessionTree): Resumable<boolean> {
    const resolved = yield* this.#resolve();
    if (!resolved) return true;
    const { corpus, scanner } = resolved.context;
    for (const { text, matcher, isStrict } of resolved.words) {
      const isIndexed = corpus.countWord(normalize(text)).frequencies[corpus.findTreeIndex(tree.session.row)];
      if (!isStrict && !isIndexed && !(yield* scanner.find(matcher, tree))) return false;
    }
    return true;
  }

  *#resolve(): Resumable<ResolvedQuery | null> {
    return this.compiled.hasText ? yield* this.compiled.resolve(this.#listTrees()) : null;
  }
}

function* findBestLocation(
  { context, words, scorer, proximity }: ResolvedQuery,
  tree: SessionTree,
): Resumable<MatchLocation | null> {
  const { passage, word } = yield* scorer.assess(tree, context.corpus.findTreeIndex(tree.session.row), true);
  const inConversation = (yield* proximity.measure(tree)).passage;
  const inToolText =
    word && "ref" in word.location && word.location.range
      ? { ...word, location: proximity.refine(word.location) }
      : word;
  const [best] = [passage, inConversation, inToolText]
    .filter((each) => each !== null)
    .sort((a, b) => b.score - a.score);
  // The pattern for a pasted error identifies only the chunk, not a range in it.
  if (best === passage && best && "ref" in best.location && !best.location.range)
    return proximity.refine(best.location);
  if (best) return best.location;
  // It matched by its title, its project or the name of a file.
  for (const { matcher } of words) {
    const location = (yield* context.scanner.findInText(matcher, tree))?.location;
    if (location) return location;
  }
  return null;
}
