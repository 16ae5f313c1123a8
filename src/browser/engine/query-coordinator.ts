/** Keeps the latest list, page and tab requests answered from one open index. */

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
import { collectFilterValues } from "./filter-values.ts";
import { Lister } from "./lister.ts";
import { buildPage } from "./pages.ts";
import { Scheduler } from "./scheduler.ts";
import { SemanticLookup } from "./semantic.ts";
import { TabBuilder } from "./tabs/builder.ts";

/** The most urgent first. */
const JOBS = ["page", "list", "tab", "matches", "details", "warm-up", "values"] as const;
const FLEETING: readonly FilterKey[] = ["is", "project", "since", "until", "on"];
/** Enough for the list, the reader's find, and a few Backspaces. */
const CACHED_QUERIES = 8;
/** A cached query holds data for every session, so a large history caches fewer queries. */
const LARGE_HISTORY = { sessions: 5000, keptQueries: 4 };

export type CoordinatorCallbacks = Readonly<{
  send(news: EngineMessage): void;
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
  readonly #outlets: CoordinatorCallbacks;
  readonly #scheduler = new Scheduler(JOBS);
  readonly #findings = new Map<string, HitCache>();
  #chosen: Readonly<{ from: readonly SessionTree[]; trees: readonly SessionTree[] }> | undefined;
  #list: ListRequest | null = null;
  #version: number;
  #listStale = false;
  #listedWhole = false;
  #lastListing: Listing | null = null;
  #page: { request: PageRequest; tree: SessionTree | undefined } | null = null;
  readonly #tabs: TabBuilder;
  #tab: { request: TabRequest; stale: boolean; sent: string } | null = null;

  constructor(history: History, outlets: CoordinatorCallbacks) {
    this.history = history;
    this.#outlets = outlets;
    this.#tabs = new TabBuilder(history);
    this.semantic = new SemanticLookup(history, () => this.#listAgain());
    this.#version = history.index.version;
    history.catalog.update();
  }

  /** The index has been written to since the last refresh. */
  get changed(): boolean {
    return this.history.index.version !== this.#version;
  }

  requestList(request: ListRequest): void {
    const goesOn = this.#list !== null && isSameSearch(this.#list, request);
    this.#list = request;
    this.#startList(!goesOn);
  }

  requestPage(request: PageRequest): void {
    const { catalog } = this.history;
    const session = catalog.findByKey(request.key);
    const tree = session && catalog.getTree(session);
    const fail = (reason: string) => this.#outlets.send({ type: "page-failed", request, reason });
    this.#page = { request, tree };
    this.#scheduler.drop("page", "matches");
    if (!session || !tree) {
      fail("This session is no longer there");
      return;
    }
    const findings = this.#getHitCache(request);
    this.#start("page", buildPage(this.history, session, request, findings), fail, (page) => {
      this.#outlets.send({ type: "page", page });
    });
    if (request.query === "") return;
    const sendMatches = (calls: readonly { session: { key: string }; number: number }[]) => {
      const places = calls.map(({ session: { key }, number }) => ({ key, number }));
      this.#outlets.send({ type: "matches", matches: { key: tree.session.key, query: request.query, places } });
    };
    this.#start("matches", findings.findSteps(tree), () => sendMatches([]), sendMatches);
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
    this.#dropVolatileQueries();
    this.#markListingUnfinished();
    this.#listAgain();
    const session = this.#page && catalog.findByKey(this.#page.request.key);
    if (this.#page && this.#page.tree !== (session ? catalog.getTree(session) : undefined))
      this.requestPage(this.#page.request);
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
    this.#start("values", collectFilterValues(this.history), () => {}, this.#outlets.onValues);
  }

  close(): void {
    this.#scheduler.drop(...JOBS);
    this.semantic.close();
    this.history.index.close();
  }

  #start<T>(
    name: (typeof JOBS)[number],
    work: Resumable<T>,
    fail: (reason: string) => void,
    then?: (value: T) => void,
  ): void {
    const steps = (function* () {
      const value = yield* work;
      then?.(value);
    })();
    const onError = (error: unknown) => (isDamageError(error) ? this.#outlets.onDamage() : fail(describeError(error)));
    this.#scheduler.start(name, { steps, onError });
  }

  #startTab(): void {
    const tab = this.#tab;
    if (!tab) return;
    const { request } = tab;
    tab.stale = false;
    const fail = (reason: string) => {
      tab.sent = "";
      this.#outlets.send({ type: "tab-failed", request, reason });
    };
    const loading = this.#tabs.loadPrices(request);
    if (loading) {
      loading.then(
        () => this.#tab === tab && this.#startTab(),
        (error) => fail(String(error)),
      );
      return;
    }
    this.#start("tab", this.#tabs.buildParts(request), fail, (parts) => {
      const text = JSON.stringify(parts);
      if (text !== tab.sent) this.#outlets.send({ type: "tab", content: { request, parts } });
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
    const findings =
      this.#findings.get(key) ??
      new HitCache(new CompiledQuery(query.trim(), this.history, Date.now(), { exact }), () =>
        this.#listTrees({ hasText: true }),
      );
    const large = this.history.catalog.sessions.length > LARGE_HISTORY.sessions;
    setLruEntry(this.#findings, key, findings, large ? LARGE_HISTORY.keptQueries : CACHED_QUERIES);
    return findings;
  }

  /** Drops the queries that depend on running processes, folders or the clock, which change without the index. */
  #dropVolatileQueries(): void {
    for (const [text, { compiled }] of this.#findings) {
      const isFleeting = compiled.plain.time || compiled.query.tokens.some(({ key }) => key && FLEETING.includes(key));
      if (isFleeting) this.#findings.delete(text);
    }
  }

  #sendListing(listing: Listing): void {
    const last = this.#lastListing;
    const alike = last?.request === listing.request && last.done && listing.done;
    if (!alike || JSON.stringify(listing) !== JSON.stringify(last)) this.#outlets.send({ type: "listing", listing });
    this.#lastListing = listing;
  }

  /** A listing from before the index was complete must not appear final while the search runs again. */
  #markListingUnfinished(): void {
    const last = this.#lastListing;
    if (last?.done && this.indexed && !this.#listedWhole)
      this.#sendListing({ ...last, done: false, settled: last.rows.length > 0 });
  }

  /** A running search is allowed to finish, or a busy agent could restart it forever. */
  #listAgain(): void {
    if (this.#scheduler.has("list")) this.#listStale = true;
    else this.#startList(false);
  }

  #startList(inParts: boolean): void {
    if (!this.#list) return;
    // A search that was under way during a refresh has put its query back.
    if (this.#listStale) this.#dropVolatileQueries();
    const { history, indexed } = this;
    const findings = this.#getHitCache(this.#list);
    const context = { history, trees: this.#listTrees(findings.compiled), now: Date.now() };
    const lister = new Lister(this.#list, findings, context, {
      indexed,
      nearness: this.#list.exact ? null : this.semantic.getScores(this.#list.query),
      send: (listing) => this.#sendListing({ ...listing, done: listing.done && !this.#listStale }),
    });
    const fail = (reason: string) => lister.fail(reason);
    this.#listStale = false;
    this.#listedWhole = indexed;
    this.#scheduler.drop("details");
    this.#start("list", lister.search(inParts), fail, () => {
      if (this.#listStale) this.#startList(false);
      else this.#start("details", lister.fillInDetails(), fail);
    });
  }
}
