/** Keeps the latest list, page and tab requests answered from one open index. */

import { buildLiveBoard, type LiveBoard } from "../../history/live-activity.ts";
import { setLruEntry } from "../../model/lru.ts";
import type { Resumable } from "../../model/resumable.ts";
import { describeError } from "../../model/user-error.ts";
import type { SessionTree } from "../../search/catalog.ts";
import { CompiledQuery } from "../../search/compiled-query.ts";
import type { History } from "../../search/history.ts";
import { HitCache } from "../../search/hit-cache.ts";
import type { FilterKey } from "../../search/query.ts";
import { Ranking } from "../../search/ranking.ts";
import { isDamageError } from "../../store/database.ts";
import { isSameSearch } from "../../view/list/listing.ts";
import type { EngineMessage, EngineStatus, Listing, ListRequest, PageRequest } from "../../view/protocol.ts";
import type { TabRequest } from "../../view/tabs/content.ts";
import { AnalysisCache } from "./analysis-cache.ts";
import type { CostCache } from "./costs.ts";
import { collectFilterValues } from "./filter-values.ts";
import { Lister } from "./lister.ts";
import { buildLinks, buildPage } from "./pages.ts";
import { Scheduler } from "./scheduler.ts";
import { SemanticLookup } from "./semantic.ts";
import { TabBuilder } from "./tabs/builder.ts";
import { TraceLookup } from "./traces.ts";

/** The most urgent first. */
const JOBS = ["page", "list", "tab", "matches", "details", "warm-up", "values", "analysis"] as const;
type JobName = (typeof JOBS)[number];
const VOLATILE_FILTERS: readonly FilterKey[] = ["is", "tag", "why", "project", "since", "until", "on"];
/** Enough for the list, the reader's find, and a few Backspaces. */
const CACHED_QUERIES = 8;
/** A cached query holds data for every session, so a large history caches fewer queries. */
const LARGE_HISTORY = { sessions: 5000, cachedQueries: 4 };

export type CoordinatorCallbacks = Readonly<{
  send(message: EngineMessage): void;
  onValues(values: EngineStatus["values"]): void;
  onDamage(): void;
}>;

export class QueryCoordinator {
  readonly history: History;
  readonly semantic: SemanticLookup;
  /** Every source has been read. */
  indexed = false;
  /** Restricts the list to the sessions with these paths. */
  only: ReadonlySet<string> | undefined;
  readonly #callbacks: CoordinatorCallbacks;
  readonly #scheduler = new Scheduler(JOBS);
  readonly #hitCaches = new Map<string, HitCache>();
  #chosen: Readonly<{ from: readonly SessionTree[]; trees: readonly SessionTree[] }> | undefined;
  #list: ListRequest | null = null;
  #live: LiveBoard | undefined;
  #costs: CostCache | undefined;
  #version: number;
  #listStale = false;
  #listedWhenIndexed = false;
  #lastListing: Listing | null = null;
  #page: { request: PageRequest; tree: SessionTree | undefined; links?: string } | null = null;
  readonly #analyses: AnalysisCache;
  readonly #tabs: TabBuilder;
  readonly #traces: TraceLookup;
  #tab: { request: TabRequest; stale: boolean; sent: string } | null = null;

  constructor(history: History, callbacks: CoordinatorCallbacks) {
    this.history = history;
    this.#callbacks = callbacks;
    this.#tabs = new TabBuilder(history);
    this.#analyses = new AnalysisCache(
      history,
      (work, fail, then) => this.#start("analysis", work, fail, then),
      () => this.#page && this.requestPage(this.#page.request),
    );
    this.semantic = new SemanticLookup(history, () => this.#listAgain());
    this.#traces = new TraceLookup(history, () => {
      this.#dropVolatileQueries();
      this.#listAgain();
    });
    this.#version = history.index.version;
    history.catalog.update();
  }

  /** The index has been written to since the last refresh. */
  get changed(): boolean {
    return this.history.index.version !== this.#version;
  }

  /** The live sessions as of the last refresh. */
  get live(): LiveBoard {
    this.#live ??= buildLiveBoard(this.history, Date.now());
    return this.#live;
  }

  requestList(request: ListRequest): void {
    const continues = this.#list !== null && isSameSearch(this.#list, request);
    this.#list = request;
    this.#startList(!continues);
  }

  requestPage(request: PageRequest): void {
    const { catalog } = this.history;
    const session = catalog.findByKey(request.key);
    const tree = session && catalog.getTree(session);
    const fail = (reason: string) => this.#callbacks.send({ type: "page-failed", request, reason });
    this.#page = { request, tree };
    this.#scheduler.drop("page", "matches");
    if (!session || !tree) {
      fail("This session is no longer there");
      return;
    }
    const hits = this.#getHitCache(request);
    this.#start("page", buildPage(session, request, hits), fail, (page) => {
      this.#page = { request, tree, links: JSON.stringify(page.links) };
      this.#callbacks.send({ type: "page", page: { ...page, analysis: this.#analyses.request(page.session) } });
    });
    if (request.query === "") return;
    const sendMatches = (calls: readonly { session: { key: string }; number: number }[]) => {
      const places = calls.map(({ session: { key }, number }) => ({ key, number }));
      this.#callbacks.send({ type: "matches", matches: { key: tree.session.key, query: request.query, places } });
    };
    this.#start("matches", hits.findSteps(tree), () => sendMatches([]), sendMatches);
  }

  requestTab(request: TabRequest | null): void {
    this.#tab = request && { request, stale: false, sent: "" };
    this.#scheduler.drop("tab");
    this.#startTab();
  }

  /** Runs the open requests again. */
  refresh(): void {
    const { catalog } = this.history;
    this.#version = this.history.index.version;
    if (catalog.update()) this.history.texts.invalidate();
    this.#live = undefined;
    this.#dropVolatileQueries();
    this.#markListingUnfinished();
    this.#listAgain();
    this.#refreshPage();
    if (this.#tab && this.#scheduler.has("tab")) this.#tab.stale = true;
    else this.#startTab();
  }

  /** Precomputes what the first keystroke would otherwise wait for. */
  warmUp(): void {
    const { history } = this;
    const context = { history, trees: this.#listTrees({ hasText: true }), now: Date.now() };
    const compiled = new CompiledQuery("fix the failing test", history, context.now);
    const ranking = new Ranking(compiled, context, { sort: "best", isHere: () => false });
    const warmUp = function* () {
      for (const _ of ranking.run()) {
        if (ranking.count > 0) return;
        yield;
      }
    };
    this.#start("warm-up", warmUp(), () => {});
  }

  gatherValues(): void {
    this.#start("values", collectFilterValues(this.history), () => {}, this.#callbacks.onValues);
  }

  close(): void {
    this.#list = null;
    this.#scheduler.drop(...JOBS);
    this.#analyses.cancel();
    this.semantic.close();
    this.#traces.close();
    this.history.index.close();
  }

  #start<T>(name: JobName, work: Resumable<T>, fail: (reason: string) => void, then?: (value: T) => void): void {
    const steps = (function* () {
      const value = yield* work;
      then?.(value);
    })();
    const onError = (error: unknown) =>
      isDamageError(error) ? this.#callbacks.onDamage() : fail(describeError(error));
    this.#scheduler.start(name, { steps, onError });
  }

  /** A session's links and analysis change without the session, as when it is forked or its agent ends. */
  #refreshPage(): void {
    if (!this.#page) return;
    const { request, tree, links } = this.#page;
    const session = this.history.catalog.findByKey(request.key);
    const current = session && this.history.catalog.getTree(session);
    const linksNow = current && links && JSON.stringify(buildLinks(current.session, this.#getHitCache(request)));
    if (tree !== current || links !== linksNow) this.requestPage(request);
    else if (session) this.#analyses.request(session);
  }

  #startTab(): void {
    const tab = this.#tab;
    if (!tab) return;
    const { request } = tab;
    tab.stale = false;
    const fail = (reason: string) => {
      tab.sent = "";
      this.#callbacks.send({ type: "tab-failed", request, reason });
    };
    const loading = this.#tabs.loadExtras(request);
    if (loading) {
      loading.then(
        () => this.#tab === tab && this.#startTab(),
        (error) => fail(String(error)),
      );
      return;
    }
    this.#start("tab", this.#tabs.buildParts(request), fail, (parts) => {
      const text = JSON.stringify(parts);
      if (text !== tab.sent) this.#callbacks.send({ type: "tab", content: { request, parts } });
      tab.sent = text;
      if (tab.stale) this.#startTab();
    });
  }

  /** Returns the same array until a session changes, because the search caches its statistics by array. */
  #listTrees({ hasText }: Pick<CompiledQuery, "hasText">): readonly SessionTree[] {
    const { catalog } = this.history;
    const [from, only] = [catalog.trees, this.only];
    if (!only) return hasText ? catalog.searchable : from;
    if (this.#chosen?.from !== from)
      this.#chosen = { from, trees: from.filter(({ session }) => only.has(session.path)) };
    return this.#chosen.trees;
  }

  #getHitCache({ query, exact }: ListRequest | PageRequest): HitCache {
    const key = `${exact} ${query.trim()}`;
    const compile = () => new CompiledQuery(query.trim(), this.history, Date.now(), { exact });
    const hits = this.#hitCaches.get(key) ?? new HitCache(compile(), () => this.#listTrees({ hasText: true }));
    const large = this.history.catalog.sessions.length > LARGE_HISTORY.sessions;
    setLruEntry(this.#hitCaches, key, hits, large ? LARGE_HISTORY.cachedQueries : CACHED_QUERIES);
    return hits;
  }

  /** Drops the queries that depend on running processes, folders or the clock, which change without the index. */
  #dropVolatileQueries(): void {
    for (const [text, { compiled }] of this.#hitCaches) {
      const isVolatile =
        compiled.plain.time || compiled.query.tokens.some(({ key }) => key && VOLATILE_FILTERS.includes(key));
      if (isVolatile) this.#hitCaches.delete(text);
    }
  }

  #sendListing(listing: Listing): void {
    const last = this.#lastListing;
    const alike = last?.request === listing.request && last.done && listing.done;
    if (!alike || JSON.stringify(listing) !== JSON.stringify(last)) this.#callbacks.send({ type: "listing", listing });
    this.#lastListing = listing;
  }

  /** A listing from before the index was complete must not appear final while the search runs again. */
  #markListingUnfinished(): void {
    const last = this.#lastListing;
    if (last?.done && this.indexed && !this.#listedWhenIndexed)
      this.#sendListing({ ...last, done: false, settled: last.rows.length > 0 });
  }

  /** A running search is allowed to finish, or a busy agent could restart it forever. */
  #listAgain(): void {
    if (this.#scheduler.has("list")) this.#listStale = true;
    else this.#startList(false);
  }

  #loadCosts(): void {
    import("./costs.ts").then(
      ({ CostCache }) => {
        this.#costs ??= new CostCache(this.history);
        if (this.#list) this.#startList(false);
      },
      (error) => this.#callbacks.send({ type: "failed", reason: describeError(error) }),
    );
  }

  #startList(inParts: boolean): void {
    if (!this.#list) return;
    const needsCosts = this.#list.costs || this.#list.sort === "cost";
    if (needsCosts && !this.#costs) {
      this.#scheduler.drop("list", "details");
      this.#loadCosts();
      return;
    }
    // A search that was under way during a refresh has put its query back.
    if (this.#listStale) this.#dropVolatileQueries();
    const { history, indexed } = this;
    const hits = this.#getHitCache(this.#list);
    const context = { history, trees: this.#listTrees(hits.compiled), now: Date.now() };
    const lister = new Lister(this.#list, hits, context, {
      indexed,
      live: this.live,
      costs: needsCosts ? this.#costs : undefined,
      scores: this.#list.exact ? null : this.semantic.getScores(this.#list.query),
      send: (listing) => this.#sendListing({ ...listing, done: listing.done && !this.#listStale }),
    });
    const fail = (reason: string) => lister.fail(reason);
    this.#listStale = false;
    this.#listedWhenIndexed = indexed;
    this.#scheduler.drop("details");
    const trace = this.#traces.getOutcome(hits.compiled.query, indexed);
    if (trace !== "traced") {
      this.#scheduler.drop("list");
      if (trace !== "awaited") fail(trace.explanation);
      return;
    }
    this.#start("list", lister.search(inParts), fail, () => {
      if (this.#listStale) this.#startList(false);
      else this.#start("details", lister.fillInDetails(), fail);
    });
  }
}
