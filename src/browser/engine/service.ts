/** Runs on the search thread: opens the index, passes requests on, and reports the state of indexing. */

import { vaultFolder } from "../../config/context.ts";
import { settingsPath } from "../../config/settings.ts";
import { shortPath } from "../../model/paths.ts";
import type { Problem } from "../../model/session.ts";
import { reasonOf } from "../../model/user-error.ts";
import { History } from "../../search/history.ts";
import { Index, isDamage } from "../../store/database.ts";
import { sourceProblems } from "../../store/sources.ts";
import { Vigil } from "../../sync/idle-watcher.ts";
import { discardIndex, explained, identityOf, lostToAnother } from "../../sync/recovery.ts";
import type { Progress } from "../../sync/refresh.ts";
import type { WatcherNews } from "../../sync/watcher.ts";
import { firstRunNotice } from "../../vault/folder.ts";
import { watchVault } from "../../vault/watch.ts";
import type { ListRequest, PageRequest, Status } from "../../view/protocol.ts";
import type { TabRequest } from "../../view/tabs/content.ts";
import { glimpseOf } from "./first-page.ts";
import { Lapses } from "./liveness-timer.ts";
import type { FromWorker, ToWorker, WorkerTask } from "./messages.ts";
import { Desk } from "./query-coordinator.ts";

/** A refresh that finishes sooner shows no progress. */
const QUIET_MS = 300;
const REBUILDING = "Rebuilding the index";

export class Service {
  readonly #task: WorkerTask;
  readonly #send: (message: FromWorker) => void;
  #desk: Desk | null = null;
  #identity = "";
  #list: ListRequest;
  #page: PageRequest | null = null;
  #tab: TabRequest | null = null;
  #status: Status;
  #sentStatus = "";
  #failures: readonly Problem[] = [];
  #unkept: readonly Problem[] = [];
  #unknownStores: readonly Problem[] = [];
  #marksFault: string | null = null;
  #live: Extract<WatcherNews, { type: "current" }>["live"] | null = null;
  #refreshing: { since: number; timer: NodeJS.Timeout; progress: Status["indexing"] } | null = null;
  #valuesFor = -1;
  #asked = false;
  #vigil: Vigil | null = null;
  readonly #lapses = new Lapses(() => this.#send({ type: "rescan" }));

  constructor(task: WorkerTask, send: (message: FromWorker) => void) {
    this.#task = task;
    this.#send = send;
    this.#list = task.first;
    const { notice } = task.location;
    this.#status = {
      project: null,
      sessions: 0,
      scanned: false,
      indexing: null,
      notice,
      announcement: null,
      warnings: [],
      places: [],
      problems: [],
      values: {},
    };
    this.#guarded(() => this.#open());
    watchVault(vaultFolder(task.context), () => this.#guarded(() => this.#followVault()));
  }

  take(message: ToWorker): void {
    const revised = message.type === "list" && message.request.revision !== this.#list.revision;
    if (message.type === "list") this.#list = message.request;
    if (message.type === "page") this.#page = message.request;
    if (message.type === "tab") this.#tab = message.request;
    this.#guarded(() => {
      if (revised) this.#followVault();
      // Another process can write to the index without any session changing, and a stopped sync worker cannot report that.
      if (this.#vigil && this.#desk?.changed) this.#desk.refresh();
      if (message.type === "sync") this.#hear(message.news);
      else if (message.type === "check") this.#check();
      else if (message.type === "reload") this.#open();
      else if (message.type === "list") this.#desk?.list(message.request);
      else if (message.type === "tab") this.#desk?.tab(message.request);
      else this.#desk?.page(message.request);
    });
  }

  #guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      if (isDamage(error)) this.#rebuild();
      else void this.#fail(error);
    }
  }

  async #fail(error: unknown): Promise<void> {
    const { path } = this.#task.location;
    if (await lostToAnother(error, path, this.#identity)) this.#rebuild();
    else this.#send({ type: "failed", reason: reasonOf(explained(error, path)) });
  }

  #open(): void {
    const { context, location } = this.#task;
    this.#close();
    this.#identity = identityOf(location.path);
    const history = new History(context, new Index(location.path));
    if (this.#live) history.lookAgain(new Map(this.#live));
    if (!this.#asked && !this.#task.only) this.#sendGlimpse(history);
    this.#desk = new Desk(history, {
      send: (news) => {
        this.#send(news);
        if (!this.#asked) this.#send({ type: "rescan" });
        this.#asked = true;
      },
      onValues: (values) => this.#report({ values }),
      onDamage: () => this.#rebuild(),
    });
    this.#desk.only = this.#task.only;
    this.#report({});
    this.#desk.list(this.#list);
    this.#desk.warmUp();
    if (this.#page) this.#desk.page(this.#page);
    this.#desk.tab(this.#tab);
  }

  #sendGlimpse(history: History): void {
    const listing = glimpseOf(history, this.#list);
    if (!listing) return;
    this.#report({ project: history.currentProject?.projectName ?? null });
    this.#send({ type: "listing", listing });
  }

  /** Forgetting a session replaces the index. If that is undone, a rescan finds the session again. */
  #followVault(): void {
    if (this.#desk?.history.index.replaced) this.#open();
    if (this.#readMarks()) this.#desk?.refresh();
    this.#report({});
    this.#send({ type: "rescan" });
  }

  /** While their file cannot be read, the marks stay as they were. */
  #readMarks(): boolean {
    try {
      this.#marksFault = null;
      return this.#desk?.history.readMarksAgain() ?? false;
    } catch (error) {
      this.#marksFault = reasonOf(error);
      return false;
    }
  }

  #close(): void {
    this.#desk?.close();
    this.#desk = null;
  }

  #rebuild(): void {
    this.#close();
    this.#report({ notice: REBUILDING, scanned: false });
    discardIndex(this.#task.location.path, this.#identity).then(
      () => this.#send({ type: "rescan" }),
      (error) => this.#send({ type: "failed", reason: reasonOf(error) }),
    );
  }

  /** While the sync worker is stopped, checks for changes and runs the open queries again. */
  #check(): void {
    if (!this.#desk || this.#desk.history.index.replaced) {
      this.#send({ type: "rescan" });
      return;
    }
    this.#vigil?.look();
    this.#answerAfresh(this.#desk);
    this.#report({});
  }

  /** Folders, marks and the clock change without the index. */
  #answerAfresh(desk: Desk): void {
    desk.history.lookAgain(new Map(this.#live));
    this.#readMarks();
    desk.refresh();
  }

  #hear(news: WatcherNews): void {
    this.#vigil?.close();
    this.#vigil = null;
    if (news.type === "idle") {
      this.#vigil = new Vigil(news.state, () => this.#send({ type: "rescan" }));
    } else if (news.type === "rebuilding") {
      this.#report({ notice: REBUILDING, scanned: false });
    } else if (news.type === "embedded") {
      this.#desk?.meanings.renew();
    } else if (news.type === "unknown") {
      this.#unknownStores = news.stores;
      this.#report({});
    } else if (news.type === "backed-up") {
      const { context } = this.#task;
      this.#unkept = news.failures;
      const vault = shortPath(vaultFolder(context), context.host.home);
      this.#report(news.first ? { announcement: firstRunNotice(vault) } : {});
    } else if (news.type === "failed") {
      this.#endRefresh();
      this.#report({ notice: news.reason, scanned: true, indexing: null });
    } else {
      if (!this.#desk || this.#desk.history.index.replaced) this.#open();
      if (news.type === "current") this.#takeCurrent(news);
      else this.#takeProgress(news.progress);
    }
  }

  #takeProgress({ done, total, reachedBack }: Progress): void {
    // The first rows of an empty index are never the whole list, however soon they come.
    const since = this.#refreshing?.since ?? performance.now() - (this.#status.sessions === 0 ? QUIET_MS : 0);
    const timer = this.#refreshing?.timer ?? setTimeout(() => this.#guarded(() => this.#reportProgress()), QUIET_MS);
    this.#refreshing = { since, timer, progress: { done, total, reachedBack } };
    if (this.#desk?.changed) this.#desk.refresh();
    if (performance.now() - since >= QUIET_MS) this.#reportProgress();
  }

  #reportProgress(): void {
    this.#report({ indexing: this.#refreshing?.progress ?? null });
  }

  #endRefresh(): void {
    clearTimeout(this.#refreshing?.timer);
    this.#refreshing = null;
  }

  #takeCurrent({ places, failures, live }: Extract<WatcherNews, { type: "current" }>): void {
    const desk = this.#desk;
    if (!desk) return;
    this.#endRefresh();
    this.#live = live;
    this.#failures = failures;
    desk.indexed = true;
    this.#answerAfresh(desk);
    this.#lapses.watch(live, desk.history.catalog.sessions);
    this.#report({ places, scanned: true, indexing: null, notice: this.#task.location.notice });
    if (this.#valuesFor !== this.#status.sessions) desk.gatherValues();
    this.#valuesFor = this.#status.sessions;
  }

  #warnings(): string[] {
    const { host, settings } = this.#task.context;
    return [
      ...settings.warnings.map((warning) => warning.replace(settingsPath(host), "~/.ahrc")),
      ...(this.#marksFault ? [this.#marksFault] : []),
      ...this.#unkept.map(({ path, reason }) => `${shortPath(path, host.home)}: ${reason}`),
    ];
  }

  #report(change: Partial<Status>): void {
    const history = this.#desk?.history;
    const known = history && {
      project: this.#task.only ? null : (history.currentProject?.projectName ?? null),
      sessions: history.catalog.families.length,
      problems: [
        ...this.#unknownStores,
        ...this.#failures,
        ...history.roots.flatMap((root) => sourceProblems(history.index, root)),
      ],
    };
    this.#status = { ...this.#status, ...known, warnings: this.#warnings(), ...change };
    if (this.#desk) this.#desk.indexed = this.#status.scanned && this.#status.indexing === null;
    const text = JSON.stringify(this.#status);
    if (text !== this.#sentStatus) this.#send({ type: "status", status: this.#status });
    this.#sentStatus = text;
  }
}
