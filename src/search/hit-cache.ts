/** Caches a query's hits in each session tree: the best passage, the highlights and the matching steps. */
import { fold } from "../model/normalize.ts";
import type { Steps } from "../model/resumable.ts";
import type { Family } from "./catalog.ts";
import type { CompiledQuery, ResolvedQuery } from "./compiled-query.ts";
import type { Call } from "./filters.ts";
import { chooseHighlights, type Highlights } from "./highlights.ts";
import { findMatchingSteps } from "./matching-steps.ts";
import { type Passage, readPassage } from "./passage.ts";
import type { Spot } from "./scanner.ts";

export type BestMatch = Readonly<{ passage: Passage | null; highlights: Highlights }>;

/** Each result is computed on first use and cached until the session tree changes. */
export class Findings {
  readonly compiled: CompiledQuery;
  readonly #best = new WeakMap<Family, BestMatch>();
  readonly #steps = new WeakMap<Family, readonly Call[]>();
  readonly #listFamilies: () => readonly Family[];

  constructor(compiled: CompiledQuery, listFamilies: () => readonly Family[]) {
    this.compiled = compiled;
    this.#listFamilies = listFamilies;
  }

  /** Whether the query has text or call filters, which can match at a location in a transcript. */
  get points(): boolean {
    return this.compiled.hasText || this.compiled.search.callFilters.length > 0;
  }

  getKnownBest(family: Family): BestMatch | undefined {
    return this.#best.get(family);
  }

  getKnownSteps(family: Family): readonly Call[] | undefined {
    return this.#steps.get(family);
  }

  /** `given` is the passage that semantic search found. */
  *findBest(family: Family, given?: Passage): Steps<BestMatch> {
    const known = this.#best.get(family);
    if (known && (!given || known.passage === given)) return known;
    const { compiled } = this;
    const resolved = yield* this.#resolve();
    let highlights = yield* chooseHighlights(compiled, resolved, family);
    const spot = given
      ? null
      : ((resolved && (yield* findBestSpot(resolved, family))) ?? compiled.search.listCalls(family)[0]);
    const passage = given ?? (spot ? readPassage(compiled.history, spot, highlights) : null);
    const around =
      passage?.text.slice(Math.max(0, passage.range[0] - 40), passage.range[1] + 40) ?? family.session.title;
    if (!given && highlights.findRanges(around).length === 0)
      highlights = yield* chooseHighlights(compiled, resolved, family, { insideWords: true });
    const best = { passage, highlights };
    this.#best.set(family, best);
    return best;
  }

  /** With no words, the calls that pass the filters. */
  *findSteps(family: Family): Steps<readonly Call[]> {
    const known = this.#steps.get(family);
    if (known) return known;
    const resolved = yield* this.#resolve();
    const order = ({ session }: Call) => family.members.indexOf(session);
    const calls = () =>
      new Map(this.compiled.search.listCalls(family).map((call) => [`${order(call)} ${call.number}`, call]));
    const steps = resolved
      ? yield* findMatchingSteps(resolved, (yield* this.findBest(family)).highlights, family)
      : [...calls().values()].sort((a, b) => order(a) - order(b) || a.number - b.number);
    this.#steps.set(family, steps);
    return steps;
  }

  /** Whether the session tree has every word that counted, as it was typed. */
  *isExact(family: Family): Steps<boolean> {
    const resolved = yield* this.#resolve();
    if (!resolved) return true;
    const { corpus, scanner } = resolved.context;
    for (const { text, probe, isStrict } of resolved.words) {
      const isIndexed = corpus.countWord(fold(text)).frequencies[corpus.findPlace(family.session.row)];
      if (!isStrict && !isIndexed && !(yield* scanner.find(probe, family))) return false;
    }
    return true;
  }

  *#resolve(): Steps<ResolvedQuery | null> {
    return this.compiled.hasText ? yield* this.compiled.resolve(this.#listFamilies()) : null;
  }
}

function* findBestSpot({ context, words, scorer, closeness }: ResolvedQuery, family: Family): Steps<Spot | null> {
  const { passage, word } = yield* scorer.assess(family, context.corpus.findPlace(family.session.row), true);
  const inConversation = (yield* closeness.measure(family)).passage;
  const inToolText =
    word && "ref" in word.spot && word.spot.range ? { ...word, spot: closeness.refine(word.spot) } : word;
  const [best] = [passage, inConversation, inToolText]
    .filter((each) => each !== null)
    .sort((a, b) => b.score - a.score);
  // The pattern for a pasted error identifies only the chunk, not a range in it.
  if (best === passage && best && "ref" in best.spot && !best.spot.range) return closeness.refine(best.spot);
  if (best) return best.spot;
  // It matched by its title, its project or the name of a file.
  for (const { probe } of words) {
    const spot = (yield* context.scanner.findInText(probe, family))?.spot;
    if (spot) return spot;
  }
  return null;
}
