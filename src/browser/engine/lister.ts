/** Answers one list request, and sends the listing again as more of it is known. */

import { type LiveBoard, measureUrgency } from "../../history/live-activity.ts";
import type { Resumable } from "../../model/resumable.ts";
import type { SessionTree } from "../../search/catalog.ts";
import type { SearchContext } from "../../search/compiled-query.ts";
import { isAutomated } from "../../search/filters.ts";
import type { HitCache } from "../../search/hit-cache.ts";
import { listInterpretations } from "../../search/interpretations.ts";
import { asksForState, type Query } from "../../search/query.ts";
import { type RankedMatch, Ranking, type RankingOptions } from "../../search/ranking.ts";
import { findSemanticHits, type SemanticScores } from "../../search/semantic.ts";
import { findNamedById } from "../../search/session-ids.ts";
import { type Advice, adviseOnNoMatch, suggestHidden } from "../../search/suggestions.ts";
import { gatherProjects, isOnTop, isSortedByValue, needsAllMatches } from "../../view/list/order.ts";
import type { Listing, ListRequest, ListRow } from "../../view/protocol.ts";
import type { CostCache } from "./costs.ts";
import { createRow } from "./rows.ts";
import { arrangeMembers, type Fold, foldThreads } from "./thread-rows.ts";

/** The first rows are sent after this long, and later ones at four times the interval each time. */
const FIRST_INTERVAL_MS = 3;
const LONGEST_INTERVAL_MS = 200;
/** About what a tall screen holds. The hits of the rows below are filled in afterwards. */
const VISIBLE_ROWS = 20;
/** Below that of every live session. */
const LEAST_URGENCY = 1;

export type ListerOptions = Readonly<{
  /** Every source has been read, so a word that was not found is really not there. */
  indexed: boolean;
  /** Null if the query is not searched by meaning. */
  scores: SemanticScores | "awaited" | null;
  live: LiveBoard;
  /** Set if the rows need their costs. */
  costs?: CostCache;
  send(listing: Listing): void;
}>;

/** A hidden session is listed only if the request asks for hidden sessions, or names its id. */
function findHidden({ showAll }: ListRequest, query: Query, trees: readonly SessionTree[]): Set<SessionTree> {
  const hidden = showAll || asksForState(query, "hidden") ? [] : trees.filter(({ session }) => session.hidden);
  const named = findNamedById(query, hidden);
  return new Set(hidden.filter((tree) => !named.includes(tree)));
}

export class Lister {
  readonly #request: ListRequest;
  readonly #hits: HitCache;
  readonly #context: SearchContext;
  readonly #options: ListerOptions;
  readonly #inProject: (tree: SessionTree) => boolean;
  readonly #folds: boolean;
  readonly #hidden: ReadonlySet<SessionTree>;
  readonly #order: RankingOptions;
  #ranking: Ranking;
  #advice: Advice;
  #hiddenMatches = 0;
  #done = false;

  constructor(request: ListRequest, hits: HitCache, context: SearchContext, options: ListerOptions) {
    const { history, trees } = context;
    const { compiled } = hits;
    const project = history.currentProject?.projectKey;
    this.#request = request;
    this.#hits = hits;
    this.#context = context;
    this.#options = options;
    this.#inProject = ({ session }) =>
      project !== undefined && history.getSessionFolder(session)?.projectKey === project;
    this.#folds = !hits.hasTargets && !request.showAll && !asksForState(compiled.query, "auto");
    const isWanted = ({ session }: SessionTree) => !request.liveOnly || options.live.has(session.key);
    const wanted = request.liveOnly ? trees.filter(isWanted) : trees;
    this.#hidden = findHidden(request, compiled.query, wanted);
    const searched = wanted.filter((tree) => !tree.session.promptsOnly && !this.#hidden.has(tree)).length;
    this.#advice = { searched, suggestions: [] };
    this.#order = {
      sort: request.sort === "best" ? "best" : "newest",
      isHere: (tree) => this.#isHere(tree),
      isOnTop: (tree) => this.#isOnTop(tree),
      getUrgency: (tree) => {
        const entry = this.#isLiveOnTop(tree) && options.live.get(tree.session.key);
        return entry ? measureUrgency(entry) : this.#wasOpen(tree) ? LEAST_URGENCY : undefined;
      },
      isExcluded: (tree) => this.#hidden.has(tree) || !isWanted(tree),
    };
    this.#ranking = new Ranking(compiled, context, this.#order);
  }

  /** With `inParts`, partial results are sent while the search continues. */
  *search(inParts: boolean): Resumable<void> {
    const { scores, indexed } = this.#options;
    const { compiled } = this.#hits;
    if (scores !== null && scores !== "awaited") {
      const meanings = yield* findSemanticHits(compiled, scores.near, this.#context, this.#order.isExcluded);
      this.#ranking = new Ranking(compiled, this.#context, { ...this.#order, meanings });
    }
    yield* inParts && !needsAllMatches(this.#request) ? this.#sendWhileRanking() : this.#ranking.run();
    if (this.#request.sort === "cost") yield* this.#loadCosts(this.#ranking.matches);
    yield* this.#countHidden();
    if (indexed && this.#ranking.count === 0)
      this.#advice = yield* adviseOnNoMatch(compiled, this.#context, this.#order);
    this.#done = true;
    yield* this.#send();
  }

  /** Fills in what can wait: counts of matches, and the hits of rows further down. */
  *fillInDetails(): Resumable<void> {
    const hits = this.#hits;
    if (!hits.hasTargets) return;
    const { folds } = this.#selectRows();
    const heads = folds.map(({ head }) => head);
    const later = [...heads.slice(VISIBLE_ROWS), ...folds.flatMap(({ members }) => members)];
    for (const some of [heads.slice(0, VISIBLE_ROWS), later]) {
      for (const { tree, meaning } of some) yield* hits.findBest(tree, meaning?.passage);
      for (const { tree, meaning } of some) if (!meaning) yield* hits.findSteps(tree);
      if (some.length > 0) yield* this.#send();
    }
  }

  fail(fault: string): void {
    const counts = { here: 0, elsewhere: 0, folded: 0, hidden: 0, searched: 0 };
    this.#options.send({ ...this.#describe(), rows: [], counts, settled: true, done: true, fault });
  }

  /** Only sessions that have every word are counted. */
  *#countHidden(): Resumable<void> {
    if (this.#hidden.size === 0) return;
    const order = { ...this.#order, isExcluded: (tree: SessionTree) => !this.#hidden.has(tree) };
    const ranking = new Ranking(this.#hits.compiled, this.#context, order);
    yield* ranking.run();
    this.#hiddenMatches = ranking.matches.filter(({ missing }) => missing.length === 0).length;
  }

  #isHere(tree: SessionTree): boolean {
    return this.#request.scope === "project" && this.#inProject(tree);
  }

  /** With nothing to rank by, the live sessions come first. */
  #isLiveOnTop({ session }: SessionTree): boolean {
    return !this.#hits.hasTargets && this.#options.live.has(session.key);
  }

  #wasOpen({ session }: SessionTree): boolean {
    return !this.#hits.hasTargets && this.#context.history.wasOpen(session) !== null;
  }

  #getGroup(tree: SessionTree): ListRow["group"] {
    if (this.#isLiveOnTop(tree)) return "live";
    if (this.#wasOpen(tree)) return "was-open";
    return this.#isOnTop(tree) ? "pinned" : this.#isHere(tree) ? "here" : "elsewhere";
  }

  /** With nothing to rank by, the pinned sessions follow the live ones. */
  #isOnTop({ session }: SessionTree): boolean {
    return !this.#hits.hasTargets && session.pinned === true;
  }

  /** A session that is live, or that the user has marked, is never collapsed with a program's other sessions. */
  #isFolded({ session }: SessionTree): boolean {
    return (
      this.#folds && isAutomated(session) && !session.pinned && !session.hidden && !this.#options.live.has(session.key)
    );
  }

  *#sendWhileRanking(): Resumable<void> {
    let [interval, sent] = [FIRST_INTERVAL_MS, 0];
    let due = performance.now() + interval;
    let [isPageFinal, checked] = [!this.#hits.compiled.hasText, 0];
    for (const _ of this.#ranking.run()) {
      yield;
      const { count } = this.#ranking;
      const fillsPage = !isPageFinal && count !== checked && this.#ranking.isSettled(VISIBLE_ROWS);
      checked = count;
      isPageFinal ||= fillsPage;
      if (!fillsPage && (count === sent || performance.now() < due)) continue;
      yield* this.#send();
      const slowsDown = isPageFinal && this.#hits.compiled.hasText;
      interval = slowsDown ? LONGEST_INTERVAL_MS : Math.min(4 * interval, LONGEST_INTERVAL_MS);
      sent = count;
      due = performance.now() + interval;
    }
    if (this.#ranking.count > sent && this.#hidden.size > 0) yield* this.#send();
  }

  *#loadCosts(matches: readonly RankedMatch[]): Resumable<void> {
    if (this.#options.costs) yield* this.#options.costs.load(matches.map(({ tree }) => tree));
  }

  #getSortValue({ tree }: RankedMatch): number {
    return this.#request.sort === "cost" ? (this.#options.costs?.get(tree)?.usd ?? -1) : tree.session.promptCount;
  }

  #arrange(matches: RankedMatch[]): Fold[] {
    const { history } = this.#context;
    const { threads, byProject } = this.#request;
    if (isSortedByValue(this.#request))
      matches.sort((a, b) => a.section - b.section || this.#getSortValue(b) - this.#getSortValue(a));
    const standsOut = (match: RankedMatch) => {
      const { session } = match.tree;
      return session.pinned === true || this.#options.live.has(session.key) || isOnTop(this.#getGroup(match.tree));
    };
    const folds = threads
      ? foldThreads(matches, history.catalog.threads, standsOut)
      : matches.map((head) => ({ head, thread: null, members: [] }));
    if (!byProject) return folds;
    return gatherProjects(folds, ({ head }) => ({
      group: this.#getGroup(head.tree),
      project: history.getProjectName(head.tree.session),
    }));
  }

  #selectRows(): { folds: Fold[]; counts: Listing["counts"] } {
    const counts = { here: 0, elsewhere: 0, folded: 0, hidden: this.#hiddenMatches, searched: this.#advice.searched };
    const { limit, reach } = this.#request;
    const listed: RankedMatch[] = [];
    for (const match of this.#ranking.matches) {
      const group = this.#isFolded(match.tree) ? "folded" : this.#isHere(match.tree) ? "here" : "elsewhere";
      counts[group] += 1;
      if (group !== "folded") listed.push(match);
    }
    const folds = this.#arrange(listed);
    const isReached = ({ tree }: RankedMatch) => tree.session.key === reach;
    const last =
      reach === null ? -1 : folds.findIndex(({ head, members }) => isReached(head) || members.some(isReached));
    return { folds: folds.slice(0, Math.max(limit, last + 1)), counts };
  }

  #createRow(match: RankedMatch): ListRow {
    const { tree } = match;
    const rank = this.#ranking.getRank(match);
    return createRow(this.#hits, match, {
      activity: this.#options.live.get(tree.session.key)?.activity,
      group: this.#getGroup(match.tree),
      inCurrentProject: this.#inProject(tree),
      rank: isSortedByValue(this.#request) ? rank.with(1, -this.#getSortValue(match)) : rank,
      cost: this.#options.costs?.get(tree)?.text,
    });
  }

  #createThreadRow(fold: Fold): ListRow {
    const row = this.#createRow(fold.head);
    if (fold.thread === null || fold.members.length === 0) return row;
    const placed = arrangeMembers(fold, this.#context.history.catalog.threads);
    const members = placed.map(([match, threadPlace]) => ({ ...this.#createRow(match), threadPlace }));
    return { ...row, thread: { id: fold.thread, members } };
  }

  #describe() {
    const { compiled } = this.#hits;
    const offersHidden = this.#ranking.count === 0 && this.#hiddenMatches > 0;
    const { scores } = this.#options;
    const awaited = scores === "awaited";
    return {
      request: this.#request,
      ranked: compiled.hasText,
      understood: listInterpretations(compiled, this.#ranking.resolved, this.#context.now),
      suggestions: [
        ...(offersHidden ? [suggestHidden(compiled.query, this.#hiddenMatches)] : []),
        // Later rows may still replace these, and by then the user may have selected one.
        ...(awaited && !offersHidden ? [] : this.#advice.suggestions),
      ],
      fault: null,
      meaning: awaited ? "Searching by meaning…" : scores?.note,
    };
  }

  *#send(): Resumable<void> {
    const { folds, counts } = this.#selectRows();
    const settled = this.#done || (folds.length > 0 && this.#ranking.isSettled(1));
    for (const { head } of this.#hits.hasTargets ? folds.slice(0, VISIBLE_ROWS) : [])
      yield* this.#hits.findBest(head.tree, head.meaning?.passage);
    yield* this.#loadCosts(folds.flatMap(({ head, members }) => [head, ...members]));
    const rows = folds.map((fold) => this.#createThreadRow(fold));
    this.#options.send({ ...this.#describe(), rows, counts, settled, done: this.#done });
  }
}
