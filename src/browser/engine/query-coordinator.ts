/** Keeps the latest list, page and tab requests answered from one open index. */

import { keepRecent } from "../../model/recent.ts";
import type { Steps } from "../../model/resumable.ts";
import { reasonOf } from "../../model/user-error.ts";
import type { Family } from "../../search/catalog.ts";
import { CompiledQuery } from "../../search/compiled-query.ts";
import type { History } from "../../search/history.ts";
import { Findings } from "../../search/hit-cache.ts";
import type { FilterKey } from "../../search/query.ts";
import { Ranking } from "../../search/ranking.ts";
import { isDamage } from "../../store/database.ts";
import { sameSearch } from "../../view/list/listing.ts";
import type { Listing, ListRequest, News, PageRequest, Status } from "../../view/protocol.ts";
import type { TabRequest } from "../../view/tabs/content.ts";
import { filterValues } from "./filter-values.ts";
import { Lister } from "./lister.ts";
import { pageOf } from "./pages.ts";
import { Scheduler } from "./scheduler.ts";
import { Meanings } from "./semantic.ts";
import { TabMaker } from "./tabs/maker.ts";

/** The most urgent first. */
const JOBS = ["page", "list", "tab", "matches", "details", "warm-up", "values"] as const;
const FLEETING: readonly FilterKey[] = ["is", "project", "since", "until", "on"];
/** Enough for the list, the reader's find, and a few Backspaces. */
const KEPT_QUERIES = 8;
/** A cached query holds data for every session, so a large history caches fewer queries. */
const LARGE_HISTORY = { sessions: 5000, keptQueries: 4 };

export type Outlets = Readonly<{
  send(news: News): void;
  onValues(values: Status["values"]): void;
  onDamage(): void;
}>;

export class Desk {
  readonly history: History;
  readonly meanings: Meanings;
  /** Every source has been read. */
  indexed = false;
  /** Restricts the list to the sessions with these paths. */
  only: ReadonlySet<string> | undefined;
  readonly #outlets: Outlets;
  readonly #scheduler = new Scheduler(JOBS);
  readonly #findings = new Map<string, Findings>();
  #chosen: Readonly<{ from: readonly Family[]; families: readonly Family[] }> | undefined;
  #list: ListRequest | null = null;
  #version: number;
  #listStale = false;
  #listedWhole = false;
  #lastListing: Listing | null = null;
  #page: { request: PageRequest; family: Family | undefined } | null = null;
  readonly #tabs: TabMaker;
  #tab: { request: TabRequest; stale: boolean; sent: string } | null = null;

  constructor(history: History, outlets: Outlets) {
    this.history = history;
    this.#outlets = outlets;
    this.#tabs = new TabMaker(history);
    this.meanings = new Meanings(history, () => this.#listAgain());
    this.#version = history.index.version;
    history.catalog.update();
  }

  /** The index has been written to since the last refresh. */
  get changed(): boolean {
    return this.history.index.version !== this.#version;
  }

  list(request: ListRequest): void {
    const goesOn = this.#list !== null && sameSearch(this.#list, request);
    this.#list = request;
    this.#startList(!goesOn);
  }

  page(request: PageRequest): void {
    const { catalog } = this.history;
    const session = catalog.withKey(request.key);
    const family = session && catalog.familyOf(session);
    const fail = (reason: string) => this.#outlets.send({ type: "page-failed", request, reason });
    this.#page = { request, family };
    this.#scheduler.drop("page", "matches");
    if (!session || !family) {
      fail("This session is no longer there");
      return;
    }
    const findings = this.#getFindings(request);
    this.#start("page", pageOf(this.history, session, request, findings), fail, (page) => {
      this.#outlets.send({ type: "page", page });
    });
    if (request.query === "") return;
    const tell = (calls: readonly { session: { key: string }; number: number }[]) => {
      const places = calls.map(({ session: { key }, number }) => ({ key, number }));
      this.#outlets.send({ type: "matches", matches: { key: family.session.key, query: request.query, places } });
    };
    this.#start("matches", findings.findSteps(family), () => tell([]), tell);
  }

  tab(request: TabRequest | null): void {
    this.#tab = request && { request, stale: false, sent: "" };
    this.#scheduler.drop("tab");
    this.#startTab();
  }

  /** Runs the open requests again. */
  refresh(): void {
    const { catalog } = this.history;
    this.#version = this.history.index.version;
    if (catalog.update()) this.history.texts.forget();
    this.#dropFleeting();
    this.#withdraw();
    this.#listAgain();
    const session = this.#page && catalog.withKey(this.#page.request.key);
    if (this.#page && this.#page.family !== (session ? catalog.familyOf(session) : undefined))
      this.page(this.#page.request);
    if (this.#tab && this.#scheduler.has("tab")) this.#tab.stale = true;
    else this.#startTab();
  }

  /** Precomputes what the first keystroke would otherwise wait for. */
  warmUp(): void {
    const { history } = this;
    const context = { history, families: this.#listFamilies({ hasText: true }), now: Date.now() };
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
    this.#start("values", filterValues(this.history), () => {}, this.#outlets.onValues);
  }

  close(): void {
    this.#scheduler.drop(...JOBS);
    this.meanings.close();
    this.history.index.close();
  }

  #start<T>(
    name: (typeof JOBS)[number],
    work: Steps<T>,
    fail: (reason: string) => void,
    then?: (value: T) => void,
  ): void {
    const steps = (function* () {
      const value = yield* work;
      then?.(value);
    })();
    const onError = (error: unknown) => (isDamage(error) ? this.#outlets.onDamage() : fail(reasonOf(error)));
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
    const loading = this.#tabs.loading(request);
    if (loading) {
      loading.then(
        () => this.#tab === tab && this.#startTab(),
        (error) => fail(String(error)),
      );
      return;
    }
    this.#start("tab", this.#tabs.partsOf(request), fail, (parts) => {
      const text = JSON.stringify(parts);
      if (text !== tab.sent) this.#outlets.send({ type: "tab", content: { request, parts } });
      tab.sent = text;
      if (tab.stale) this.#startTab();
    });
  }

  /** Returns the same array until a session changes, because the search caches its statistics by array. */
  #listFamilies({ hasText }: Pick<CompiledQuery, "hasText">): readonly Family[] {
    const { catalog } = this.history;
    const [from, only] = [catalog.families, this.only];
    if (!only) return hasText ? catalog.searchable : from;
    if (this.#chosen?.from !== from)
      this.#chosen = { from, families: from.filter(({ session }) => only.has(session.path)) };
    return this.#chosen.families;
  }

  #getFindings({ query, exact }: ListRequest | PageRequest): Findings {
    const key = `${exact} ${query.trim()}`;
    const findings =
      this.#findings.get(key) ??
      new Findings(new CompiledQuery(query.trim(), this.history, Date.now(), { exact }), () =>
        this.#listFamilies({ hasText: true }),
      );
    const large = this.history.catalog.sessions.length > LARGE_HISTORY.sessions;
    keepRecent(this.#findings, key, findings, large ? LARGE_HISTORY.keptQueries : KEPT_QUERIES);
    return findings;
  }

  /** Drops the queries that depend on running processes, folders or the clock, which change without the index. */
  #dropFleeting(): void {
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
  #withdraw(): void {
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
    if (this.#listStale) this.#dropFleeting();
    const { history, indexed } = this;
    const findings = this.#getFindings(this.#list);
    const context = { history, families: this.#listFamilies(findings.compiled), now: Date.now() };
    const lister = new Lister(this.#list, findings, context, {
      indexed,
      nearness: this.#list.exact ? null : this.meanings.of(this.#list.query),
      send: (listing) => this.#sendListing({ ...listing, done: listing.done && !this.#listStale }),
    });
    const fail = (reason: string) => lister.fail(reason);
    this.#listStale = false;
    this.#listedWhole = indexed;
    this.#scheduler.drop("details");
    this.#start("list", lister.search(inParts), fail, () => {
      if (this.#listStale) this.#startList(false);
      else this.#start("details", lister.details(), fail);
    });
  }
}
