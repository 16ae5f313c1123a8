/** Keeps the latest list, page and tab requests answered from one open index. */

import type { Steps } from "../../model/pausing.ts";
import { keepRecent } from "../../model/recent.ts";
import { reasonOf } from "../../model/user-error.ts";
import { type Question, questionOf } from "../../search/answer.ts";
import type { Family } from "../../search/catalog.ts";
import type { History } from "../../search/history.ts";
import type { FilterKey } from "../../search/query.ts";
import { TIER } from "../../search/tiers.ts";
import { Vocabulary } from "../../search/vocabulary.ts";
import { isDamage } from "../../store/database.ts";
import { sameSearch } from "../../view/list/listing.ts";
import type { Listing, ListRequest, News, PageRequest, Status } from "../../view/news.ts";
import type { TabRequest } from "../../view/tabs/content.ts";
import { filterValues } from "./filter-values.ts";
import { Findings } from "./findings.ts";
import { Lister } from "./lister.ts";
import { Meanings } from "./meanings.ts";
import { pageOf } from "./pages.ts";
import { Scheduler } from "./scheduler.ts";
import { TabMaker } from "./tabs/maker.ts";

/** The most urgent first. */
const JOBS = ["page", "list", "tab", "matches", "details", "warm-up", "values", "vocabulary"] as const;
const FLEETING: readonly FilterKey[] = ["is", "project", "since", "until", "on"];
/** Enough for the list, its looser form, the reader's find, and a few Backspaces. */
const KEPT_QUESTIONS = 8;
/** A question remembers something of every session, so a large history goes without the Backspaces. */
const LARGE_HISTORY = { sessions: 5000, keptQuestions: 4 };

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
  /** The paths of the sessions to list, where that is not all of them. */
  only: ReadonlySet<string> | undefined;
  readonly #outlets: Outlets;
  readonly #scheduler = new Scheduler(JOBS);
  readonly #vocabulary: Vocabulary;
  readonly #findings = new Map<string, Findings>();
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
    this.#vocabulary = new Vocabulary(history);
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
    // The pauses between keys are used to get ready for a typo.
    if (request.query !== "" && this.indexed) this.#start("vocabulary", this.#vocabulary.learn(), () => {});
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
    const findings = this.#findingsOf(request.query);
    this.#start("page", pageOf(this.history, session, request, findings), fail, (page) => {
      this.#outlets.send({ type: "page", page });
    });
    if (request.query === "") return;
    const tell = (calls: readonly { session: { key: string }; number: number }[]) => {
      const places = calls.map(({ session: { key }, number }) => ({ key, number }));
      this.#outlets.send({ type: "matches", matches: { key: family.session.key, query: request.query, places } });
    };
    this.#start("matches", findings.steps(family), () => tell([]), tell);
  }

  tab(request: TabRequest | null): void {
    this.#tab = request && { request, stale: false, sent: "" };
    this.#scheduler.drop("tab");
    this.#startTab();
  }

  /** Answers again. */
  refresh(): void {
    const { catalog } = this.history;
    this.#version = this.history.index.version;
    if (catalog.update()) {
      this.history.texts.forget();
      for (const { question } of this.#findings.values()) question.search.forget();
    }
    this.#dropFleeting();
    this.#withdraw();
    this.#listAgain();
    const session = this.#page && catalog.withKey(this.#page.request.key);
    if (this.#page && this.#page.family !== (session ? catalog.familyOf(session) : undefined))
      this.page(this.#page.request);
    if (this.#tab && this.#scheduler.has("tab")) this.#tab.stale = true;
    else this.#startTab();
  }

  /** Does ahead what the first keystroke would have to wait for. */
  warmUp(): void {
    const { history } = this;
    const searching = function* () {
      const { search } = questionOf("e", history, 0);
      for (const family of history.catalog.families) {
        yield* search.advance(family, TIER.title);
        yield;
      }
    };
    this.#start("warm-up", searching(), () => {});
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

  #findingsOf(typed: string, question?: Question): Findings {
    const text = typed.trim();
    const findings =
      this.#findings.get(text) ?? new Findings(question ?? questionOf(text, this.history, Date.now()), this.history);
    const large = this.history.catalog.sessions.length > LARGE_HISTORY.sessions;
    const kept = large ? LARGE_HISTORY.keptQuestions : KEPT_QUESTIONS;
    keepRecent(this.#findings, text, findings, kept);
    return findings;
  }

  /** These depend on running processes, folders and the clock, which change without the index. */
  #dropFleeting(): void {
    for (const [text, { question }] of this.#findings) {
      if (question.query.tokens.some(({ key }) => key && FLEETING.includes(key))) this.#findings.delete(text);
    }
  }

  #sendListing(listing: Listing): void {
    const last = this.#lastListing;
    const alike = last?.request === listing.request && last.done && listing.done;
    if (!alike || JSON.stringify(listing) !== JSON.stringify(last)) this.#outlets.send({ type: "listing", listing });
    this.#lastListing = listing;
  }

  /** A listing from before the index was complete must not pass for the last word while the search is made again. */
  #withdraw(): void {
    const last = this.#lastListing;
    if (last?.done && this.indexed && !this.#listedWhole)
      this.#sendListing({ ...last, done: false, settled: last.rows.length > 0 });
  }

  /** A search under way is left to finish, or a busy agent could keep it from ever doing so. */
  #listAgain(): void {
    if (this.#scheduler.has("list")) this.#listStale = true;
    else this.#startList(false);
  }

  #startList(inParts: boolean): void {
    if (!this.#list) return;
    // A search that was under way during a refresh has put its question back.
    if (this.#listStale) this.#dropFleeting();
    const { history, indexed, only } = this;
    const all = history.catalog.families;
    const families = only ? all.filter(({ session }) => only.has(session.path)) : all;
    const ground = { history, families, vocabulary: this.#vocabulary, now: Date.now() };
    const lister = new Lister(this.#list, this.#findingsOf(this.#list.query).question, ground, {
      indexed,
      nearness: this.meanings.of(this.#list.query),
      findingsOf: (question) => this.#findingsOf(question.text, question),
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
