/**
 * Ranks the session trees that match a query. It visits them in descending order of their score's upper bound, so the
 * top results are final long before the rest are known.
 */
import type { Resumable } from "../model/resumable.ts";
import { computeBoost, isLookup } from "./boosts.ts";
import type { SessionTree } from "./catalog.ts";
import type { CompiledQuery, ResolvedQuery, SearchContext } from "./compiled-query.ts";
import { createCopyLookup } from "./copies.ts";
import { createCutOff } from "./cut-off.ts";
import { chooseHighlights } from "./highlights.ts";
import { hasMatchFrom } from "./matching-steps.ts";
import type { SemanticHit } from "./semantic.ts";
import { findNamedById } from "./session-ids.ts";
import { measureTimeFit } from "./time-words.ts";

export type RankingOptions = Readonly<{
  sort: "best" | "newest";
  isHere(tree: SessionTree): boolean;
  /** If there is no text to rank by, such a tree comes before the current project. */
  isOnTop?(tree: SessionTree): boolean;
  /** If there is no text to rank by, the trees that have an urgency come first of all, the highest first. */
  getUrgency?(tree: SessionTree): number | undefined;
  /** It is left out, but counts towards how rare a word is. */
  isExcluded?: ((tree: SessionTree) => boolean) | undefined;
  /** The calling agent's own session contains the query itself, so it ranks last. */
  isCaller?(tree: SessionTree): boolean;
  /** Keeps the weak matches. */
  loose?: boolean | undefined;
  meanings?: ReadonlyMap<SessionTree, SemanticHit> | undefined;
}>;

export type RankedMatch = Readonly<{
  tree: SessionTree;
  /** Its place in the list of session trees, which is newest first. */
  place: number;
  section: number;
  score: number;
  /** The plain words that it lacks. */
  missing: readonly string[];
  /** The query is its id. */
  isNamed?: boolean;
  /** Set if it is listed only as a semantic match. */
  meaning?: SemanticHit;
}>;

type Candidate = RankedMatch & Readonly<{ coverage: number }>;

/** The inputs of one ranking pass. The arrays are indexed by session tree. */
type Pass = Readonly<{
  resolved: ResolvedQuery;
  sections: ReadonlyMap<SessionTree, number>;
  boosts: Float32Array;
  bounds: Float32Array;
  findCopied: ReturnType<typeof createCopyLookup>;
}>;

/** Ruling out a tree is cheaper than yielding, so the loop yields only this often. */
const BETWEEN_PAUSES = 256;
const SECTION = { named: -3, pasted: -2, onTop: -1, usual: 0, elsewhere: 1, lookup: 2, caller: 3 };
/** This many of the best trees get a proximity score. Only they can be listed without having every word. */
const LEADERS = 20;
/** False positives make some bounds too high. After this many trees, the leaders are chosen from those seen. */
const MOST_ASSESSED = 2 * LEADERS;
/** A tree that could barely beat the last leader is not worth reading. It is still ranked by its score. */
const NEAR_ENOUGH = 0.9;
const SHOWN_AFTER_MISTAKES = 2;
/** What the best semantic match adds, as a fraction of the best word score. */
const MEANING_SHARE = 0.7;
const NO_WORDS: readonly string[] = [];

/** Orders two ranks: the first number in which they differ decides, and the lower comes first. */
export function compareRanks(a: readonly number[], b: readonly number[]): number {
  const at = a.findIndex((part, index) => part !== b[index]);
  return at < 0 ? 0 : (a[at] ?? 0) - (b[at] ?? 0);
}

const compareByScore = (a: RankedMatch, b: RankedMatch) =>
  a.section - b.section || b.score - a.score || a.place - b.place;
const compareByAge = (a: RankedMatch, b: RankedMatch) => a.section - b.section || a.place - b.place;

export class Ranking {
  readonly #compiled: CompiledQuery;
  readonly #context: SearchContext;
  readonly #order: RankingOptions;
  #found: RankedMatch[] = [];
  #resolved: ResolvedQuery | undefined;
  /** An upper bound on the score of every tree that has not been visited yet. */
  #bound = Number.POSITIVE_INFINITY;
  #isDone = false;

  constructor(compiled: CompiledQuery, context: SearchContext, order: RankingOptions) {
    this.#compiled = compiled;
    this.#context = context;
    this.#order = order;
  }

  get count(): number {
    return this.#found.length;
  }

  get done(): boolean {
    return this.#isDone;
  }

  /** How the query's words were read. It is there once the first matches are. */
  get resolved(): ResolvedQuery | undefined {
    return this.#resolved;
  }

  get matches(): RankedMatch[] {
    return this.#found.sort(this.#order.sort === "best" ? compareByScore : compareByAge).slice();
  }

  /** Whether the first `wanted` places are final. */
  isSettled(wanted: number): boolean {
    if (this.#isDone || this.#found.length < wanted) return this.#isDone;
    if (!this.#compiled.hasText) return this.#compiled.search.traceFilters.length === 0;
    const isFinal = ({ section, score }: RankedMatch) =>
      section < 0 || (section === SECTION.usual && score >= this.#bound);
    return this.#order.sort === "best" && this.#found.filter(isFinal).length >= wanted;
  }

  /** A match's sort key, which is comparable across histories. */
  getRank({ tree, section, score }: RankedMatch): number[] {
    const unit = this.#resolved?.context.corpus.computeIdf(1) ?? 1;
    return [section, this.#order.sort === "best" ? -score / unit : 0, -tree.session.modifiedAt];
  }

  *run(): Resumable<void> {
    if (this.#compiled.hasText) yield* this.#rank();
    else yield* this.#list();
    this.#isDone = true;
  }

  /** Filters alone leave nothing to rank by, except the evidence for `why:`. */
  *#list(): Resumable<void> {
    const { getUrgency, isOnTop, isHere, isExcluded } = this.#order;
    const { trees } = this.#context;
    const { search } = this.#compiled;
    const sections = trees.map((tree) => {
      const urgency = getUrgency?.(tree);
      if (urgency !== undefined) return SECTION.onTop - urgency;
      return isOnTop?.(tree) ? SECTION.onTop : isHere(tree) ? SECTION.usual : SECTION.elsewhere;
    });
    for (const section of [...new Set(sections)].sort((a, b) => a - b)) {
      for (let place = sections.indexOf(section); place >= 0; place = sections.indexOf(section, place + 1)) {
        const tree = trees[place];
        if (tree && !isExcluded?.(tree) && (yield* search.matches(tree)))
          this.#found.push({
            tree,
            place,
            section,
            score: search.findTracedCall(tree)?.strength ?? 0,
            missing: NO_WORDS,
          });
        yield;
      }
    }
  }

  *#rank(): Resumable<void> {
    const { trees, now } = this.#context;
    const { isHere, meanings } = this.#order;
    const resolved = yield* this.#compiled.resolve(trees);
    const sections = yield* this.#findSections();
    const boosts = new Float32Array(trees.map((tree) => computeBoost(tree, isHere(tree), now)));
    const bounds = resolved.scorer.bounds.map((bound, place) => bound * (boosts[place] ?? 1));
    const findCopied = createCopyLookup(this.#context.history.index, () => trees.map(({ session }) => session));
    const pass = { resolved, sections, boosts, bounds, findCopied };
    this.#resolved = resolved;
    const forcedTrees = new Set([...sections.keys(), ...(meanings?.keys() ?? [])]);
    const queue = this.#listCandidates(pass, forcedTrees);
    yield;

    const forced: Candidate[] = [];
    const assessed: Candidate[] = [];
    let next = 0;
    for (; next < queue.length && assessed.length < MOST_ASSESSED; next++) {
      const place = queue[next] ?? 0;
      const isOrdinary = next >= forcedTrees.size;
      if (isOrdinary && (assessed[LEADERS - 1]?.score ?? -1) >= NEAR_ENOUGH * (bounds[place] ?? 0)) break;
      const candidate = yield* this.#assess(pass, place);
      if (candidate && !isOrdinary) forced.push(candidate);
      else if (candidate)
        assessed.splice(assessed.findLastIndex(({ score }) => score >= candidate.score) + 1, 0, candidate);
      // Ruling out false positives is slow, so the matches so far are shown meanwhile.
      if (assessed.at(-SHOWN_AFTER_MISTAKES)?.score === 0)
        this.#found = assessed.filter(({ missing }) => missing.length === 0);
    }
    const leaders: Candidate[] = [];
    for (const leader of [...forced, ...assessed.slice(0, LEADERS)]) leaders.push(yield* this.#refine(pass, leader));
    this.#found = [];
    this.#admitLeaders(leaders);
    for (const candidate of assessed.slice(LEADERS)) this.#admit(candidate);

    for (; next < queue.length; next++) {
      const place = queue[next] ?? 0;
      const tree = trees[place];
      this.#bound = bounds[place] ?? 0;
      if (next % BETWEEN_PAUSES === 0) yield;
      if (!tree) continue;
      const { scorer } = resolved;
      const needsAll = !this.#order.loose && !this.#needsNoWords(tree);
      if (!needsAll || (scorer.mayBeComplete(place) && (yield* scorer.isComplete(tree, place))))
        this.#admit(yield* this.#assess(pass, place));
    }
  }

  /** The indexes of the session trees that may match: the forced ones, then the others from the highest bound down. */
  #listCandidates({ bounds, resolved }: Pass, forcedTrees: ReadonlySet<SessionTree>): number[] {
    const { trees } = this.#context;
    const forced = [...forcedTrees].map(({ session }) => resolved.context.corpus.findTreeIndex(session.row));
    const isForced = new Uint8Array(trees.length);
    for (const place of forced) isForced[place] = 1;
    // Sorting plain numbers is several times faster, so each key packs a bound and an index.
    const keys = new Float64Array(trees.length);
    let count = 0;
    for (let place = 0; place < trees.length; place++) {
      const [tree, bound = 0] = [trees[place], bounds[place]];
      if (tree && !isForced[place] && (bound > 0 || this.#needsNoWords(tree)))
        keys[count++] = Math.ceil(bound * 1e4) * trees.length + (trees.length - 1 - place);
    }
    const descending = keys.subarray(0, count).sort().reverse();
    return [...forced, ...Array.from(descending, (key) => trees.length - 1 - (key % trees.length))];
  }

  /** Null if the session tree fails a filter or lacks text that is required. */
  *#assess(pass: Pass, place: number): Resumable<Candidate | null> {
    const { resolved, sections, boosts } = pass;
    const tree = this.#context.trees[place];
    if (place % BETWEEN_PAUSES === 0) yield;
    if (!tree || this.#order.isExcluded?.(tree)) return null;
    if (sections.get(tree) !== SECTION.named && !(yield* this.#compiled.search.matches(tree))) return null;
    const section = sections.get(tree) ?? (yield* this.#findSection(tree));
    yield;
    const { score, missing: lacking, coverage } = yield* resolved.scorer.assess(tree, place, false);
    const missing = section === SECTION.named || this.#needsNoWords(tree) ? NO_WORDS : lacking;
    if (section !== SECTION.named && (yield* this.#repeatsOrigin(pass, tree, coverage))) return null;
    return { tree, place, section, score: score * (boosts[place] ?? 1), missing, coverage };
  }

  /** Whether a copy matches only in what it took from a session that matches as well. */
  *#repeatsOrigin({ resolved, findCopied }: Pass, tree: SessionTree, coverage: number): Resumable<boolean> {
    const copied = findCopied(tree.session);
    const place = copied ? resolved.context.corpus.findTreeIndex(copied.origin.row) : -1;
    const origin = this.#context.trees[place];
    const { isExcluded, meanings } = this.#order;
    if (!copied || !origin || isExcluded?.(origin) || (meanings?.has(tree) && !meanings.has(origin))) return false;
    if (!(yield* this.#compiled.search.matches(origin))) return false;
    if ((yield* resolved.scorer.assess(origin, place, false)).coverage < coverage) return false;
    const highlights = yield* chooseHighlights(this.#compiled, resolved, tree);
    const { title } = tree.session;
    if (title !== origin.session.title && highlights.findRanges(title).length > 0) return false;
    return !(yield* hasMatchFrom(resolved, highlights, tree, copied.end));
  }

  /** Adds the parts of the score that require reading the tree's conversation and calls. */
  *#refine({ resolved, boosts }: Pass, candidate: Candidate): Resumable<Candidate> {
    const { tree, place, section } = candidate;
    const assessment = yield* resolved.scorer.assess(tree, place, true);
    const score = (assessment.score + (yield* resolved.proximity.measure(tree)).score) * (boosts[place] ?? 1);
    if (section === SECTION.named) return { ...candidate, isNamed: true };
    if (!(yield* isLookup(tree, resolved))) return { ...candidate, score };
    return { ...candidate, score, section: Math.max(section, SECTION.lookup) };
  }

  #admit(candidate: Candidate | null): void {
    if (candidate && (candidate.missing.length === 0 || (this.#order.loose && candidate.coverage > 0)))
      this.#found.push(candidate);
  }

  #needsNoWords({ session }: SessionTree): boolean {
    const { isExact, plain } = this.#compiled;
    if (isExact || plain.words.length === 0) return true;
    return plain.isOnlyTime && plain.time !== null && measureTimeFit(session, plain.time) === 1;
  }

  *#findSection(tree: SessionTree): Resumable<number> {
    if (this.#order.isCaller?.(tree)) return SECTION.caller;
    const { plain, search } = this.#compiled;
    let holdsAll = plain.pastes.length > 0;
    for (const text of plain.pastes)
      holdsAll &&= Boolean((yield* search.scanner.find(search.scanner.getMatcher(text), tree))?.weight);
    return holdsAll ? SECTION.pasted : SECTION.usual;
  }

  /** The trees that rank above all others: the one whose id was typed, and the newest that contain a paste exactly. */
  *#findSections(): Resumable<Map<SessionTree, number>> {
    const { query, plain, search } = this.#compiled;
    const { trees } = this.#context;
    const sections = new Map<SessionTree, number>();
    for (const tree of plain.pastes.length > 0 ? trees : []) {
      if (sections.size === LEADERS) break;
      if ((yield* this.#findSection(tree)) === SECTION.pasted && (yield* search.matches(tree)))
        sections.set(tree, SECTION.pasted);
    }
    for (const tree of findNamedById(query, trees))
      if (yield* search.passesFilters(tree)) sections.set(tree, SECTION.named);
    return sections;
  }

  /** Accepts the leaders, except those that lack words and score far below the best. */
  #admitLeaders(leaders: readonly Candidate[]): void {
    const { loose, meanings } = this.#order;
    const { plain, search } = this.#compiled;
    const others = leaders.filter(({ section }) => section < SECTION.lookup);
    const knownCount =
      this.#resolved?.words.filter(({ terms }) => terms.some(({ holders }) => holders > 0)).length ?? 0;
    const hasRequiredText = search.choices.length > 0;
    const cutOff = createCutOff(others, { wordCount: plain.words.length, knownCount, hasRequiredText });
    // The fewer words the best match has, the more semantic similarity counts.
    const scale = Math.max(cutOff.bestScore / Math.max(0.3, cutOff.bestCoverage), 1e-3);
    for (const [row, candidate] of leaders.toSorted(compareByScore).entries()) {
      const meaning = meanings?.get(candidate.tree);
      const score = candidate.score + MEANING_SHARE * scale * (meaning?.strength ?? 0);
      if (cutOff.accepts(candidate, row) || (loose && candidate.coverage > 0))
        this.#found.push({ ...candidate, score });
      else if (meaning) this.#found.push({ ...candidate, score, meaning });
    }
  }
}
