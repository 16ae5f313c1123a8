/** Runs on the search thread: opens the index, passes requests on, and reports the state of indexing. */

import { listLiveSessions } from "../../agents/live.ts";
import { getVaultFolder } from "../../config/context.ts";
import { getSettingsPath } from "../../config/settings.ts";
import { listPlanLimits } from "../../history/limits.ts";
import { countLive } from "../../model/live-activity.ts";
import { shortenPath } from "../../model/paths.ts";
import type { ReadProblem } from "../../model/session.ts";
import { describeError } from "../../model/user-error.ts";
import { History } from "../../search/history.ts";
import { Index, isDamageError } from "../../store/database.ts";
import { listSourceProblems } from "../../store/sources.ts";
import { IdleWatcher } from "../../sync/idle-watcher.ts";
import { discardIndex, getFileIdentity, toUserError, wasReplacedByAnother } from "../../sync/open-index.ts";
import type { RefreshProgress } from "../../sync/refresh.ts";
import type { WatchMessage } from "../../sync/watch-mode.ts";
import { formatFirstRunNotice } from "../../vault/folder.ts";
import { watchVault } from "../../vault/watch.ts";
import type { EngineStatus, ListRequest, PageRequest } from "../../view/protocol.ts";
import type { TabRequest } from "../../view/tabs/content.ts";
import type { FromSearchThread, SearchThreadTask, ToSearchThread } from "../engine.ts";
import { buildFirstPage } from "./first-page.ts";
import { WaitTracker } from "./live-status.ts";
import { LivenessTimer } from "./liveness-timer.ts";
import { QueryCoordinator } from "./query-coordinator.ts";

/** A refresh that finishes sooner shows no progress. */
const QUIET_MS = 300;
const REBUILDING = "Rebuilding the index";

function describeWasOpen(history: History): EngineStatus["wasOpen"] {
  const sessions = history.catalog.sessions.filter((session) => history.wasOpen(session));
  return { sessions, rebooted: sessions.every((session) => history.wasOpen(session) === "reboot") };
}

export class SearchService {
  readonly #task: SearchThreadTask;
  readonly #send: (message: FromSearchThread) => void;
  #coordinator: QueryCoordinator | null = null;
  #identity = "";
  #list: ListRequest;
  #page: PageRequest | null = null;
  #tab: TabRequest | null = null;
  #status: EngineStatus;
  #sentStatus = "";
  #failures: readonly ReadProblem[] = [];
  #backupFailures: readonly ReadProblem[] = [];
  #unknownStores: readonly ReadProblem[] = [];
  #marksFault: string | null = null;
  #live: Extract<WatchMessage, { type: "current" }>["live"] | null = null;
  #refreshing: { since: number; timer: NodeJS.Timeout; progress: EngineStatus["indexing"] } | null = null;
  #valuesFor = -1;
  #hasSentResults = false;
  #idleWatcher: IdleWatcher | null = null;
  readonly #requestRescan = () => this.#send({ type: "rescan" });
  readonly #livenessTimer = new LivenessTimer(this.#requestRescan);
  readonly #waits = new WaitTracker();

  constructor(task: SearchThreadTask, send: (message: FromSearchThread) => void) {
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
    this.#withRecovery(() => this.#open());
    watchVault(getVaultFolder(task.context), () => this.#withRecovery(() => this.#onVaultChange()));
  }

  onMessage(message: ToSearchThread): void {
    const revised = message.type === "list" && message.request.revision !== this.#list.revision;
    if (message.type === "list") this.#list = message.request;
    if (message.type === "page") this.#page = message.request;
    if (message.type === "tab") this.#tab = message.request;
    this.#withRecovery(() => {
      if (revised) this.#onVaultChange();
      // Another process can write to the index without any session changing, and a stopped sync worker cannot report that.
      if (this.#idleWatcher && this.#coordinator?.changed) this.#coordinator.refresh();
      if (message.type === "sync") this.#onSyncMessage(message.update);
      else if (message.type === "check") this.#check();
      else if (message.type === "reload") this.#open();
      else if (message.type === "list") this.#coordinator?.requestList(message.request);
      else if (message.type === "tab") this.#coordinator?.requestTab(message.request);
      else this.#coordinator?.requestPage(message.request);
    });
  }

  #withRecovery(work: () => void): void {
    try {
      work();
    } catch (error) {
      if (isDamageError(error)) this.#rebuild();
      else void this.#fail(error);
    }
  }

  async #fail(error: unknown): Promise<void> {
    const { path } = this.#task.location;
    if (await wasReplacedByAnother(error, path, this.#identity)) this.#rebuild();
    else this.#send({ type: "failed", reason: describeError(toUserError(error, path)) });
  }

  #open(): void {
    const { context, location } = this.#task;
    this.#close();
    this.#identity = getFileIdentity(location.path);
    const history = new History(context, new Index(location.path));
    history.rescan(this.#live ? new Map(this.#live) : listLiveSessions(history.roots, { panes: true }));
    if (!this.#hasSentResults && !this.#task.only) this.#sendFirstPage(history);
    this.#coordinator = new QueryCoordinator(history, {
      send: (message) => {
        this.#send(message);
        if (!this.#hasSentResults) this.#requestRescan();
        this.#hasSentResults = true;
      },
      onValues: (values) => this.#report({ values }),
      onDamage: () => this.#rebuild(),
    });
    this.#coordinator.only = this.#task.only;
    this.#report({});
    this.#coordinator.requestList(this.#list);
    this.#coordinator.warmUp();
    if (this.#page) this.#coordinator.requestPage(this.#page);
    this.#coordinator.requestTab(this.#tab);
  }

  #sendFirstPage(history: History): void {
    const listing = buildFirstPage(history, this.#list);
    if (!listing) return;
    this.#report({ project: history.currentProject?.projectName ?? null });
    this.#send({ type: "listing", listing });
  }

  /** Forgetting a session replaces the index. If that is undone, a rescan finds the session again. */
  #onVaultChange(): void {
    if (this.#coordinator?.history.index.replaced) this.#open();
    if (this.#readMarks()) this.#coordinator?.refresh();
    this.#report({});
    this.#requestRescan();
  }

  /** While their file cannot be read, the marks stay as they were. */
  #readMarks(): boolean {
    try {
      this.#marksFault = null;
      const changed = this.#coordinator?.history.reloadMarks() ?? false;
      if (changed) this.#coordinator?.gatherValues();
      return changed;
    } catch (error) {
      this.#marksFault = describeError(error);
      return false;
    }
  }

  #close(): void {
    this.#coordinator?.close();
    this.#coordinator = null;
  }

  #rebuild(): void {
    this.#close();
    this.#report({ notice: REBUILDING, scanned: false });
    const fail = (error: unknown) => this.#send({ type: "failed", reason: describeError(error) });
    discardIndex(this.#task.location.path, this.#identity).then(this.#requestRescan, fail);
  }

  /** While the sync worker is stopped, checks for changes and runs the open queries again. */
  #check(): void {
    if (!this.#coordinator || this.#coordinator.history.index.replaced) {
      this.#requestRescan();
      return;
    }
    this.#idleWatcher?.rescan();
    this.#rerunQueries(this.#coordinator);
    this.#report({});
  }

  /** Folders, marks and the clock change without the index. */
  #rerunQueries(coordinator: QueryCoordinator): void {
    coordinator.history.rescan(new Map(this.#live));
    this.#readMarks();
    coordinator.refresh();
  }

  #onSyncMessage(message: WatchMessage): void {
    this.#idleWatcher?.close();
    this.#idleWatcher = null;
    if (message.type === "idle") {
      this.#idleWatcher = new IdleWatcher(message.state, this.#requestRescan);
    } else if (message.type === "rebuilding") {
      this.#report({ notice: REBUILDING, scanned: false });
    } else if (message.type === "embedded") {
      this.#coordinator?.semantic.refresh();
    } else if (message.type === "unknown") {
      this.#unknownStores = message.stores;
      this.#report({});
    } else if (message.type === "backed-up") {
      const { context } = this.#task;
      this.#backupFailures = message.failures;
      const vault = shortenPath(getVaultFolder(context), context.host.home);
      this.#report(message.first ? { announcement: formatFirstRunNotice(vault) } : {});
    } else if (message.type === "failed") {
      this.#endRefresh();
      this.#report({ notice: message.reason, scanned: true, indexing: null });
    } else {
      if (!this.#coordinator || this.#coordinator.history.index.replaced) this.#open();
      if (message.type === "current") this.#onCurrent(message);
      else this.#onProgress(message.progress);
    }
  }

  #onProgress({ done, total, reachedBack }: RefreshProgress): void {
    // The first rows of an empty index are never the whole list, however soon they come.
    const since = this.#refreshing?.since ?? performance.now() - (this.#status.sessions === 0 ? QUIET_MS : 0);
    const timer =
      this.#refreshing?.timer ?? setTimeout(() => this.#withRecovery(() => this.#reportProgress()), QUIET_MS);
    this.#refreshing = { since, timer, progress: { done, total, reachedBack } };
    if (this.#coordinator?.changed) this.#coordinator.refresh();
    if (performance.now() - since >= QUIET_MS) this.#reportProgress();
  }

  #reportProgress(): void {
    this.#report({ indexing: this.#refreshing?.progress ?? null });
  }

  #endRefresh(): void {
    clearTimeout(this.#refreshing?.timer);
    this.#refreshing = null;
  }

  #onCurrent({ places, failures, live }: Extract<WatchMessage, { type: "current" }>): void {
    const coordinator = this.#coordinator;
    if (!coordinator) return;
    this.#endRefresh();
    this.#live = live;
    this.#failures = failures;
    coordinator.indexed = true;
    this.#rerunQueries(coordinator);
    this.#livenessTimer.watch(new Map(live), coordinator.history.catalog.sessions, this.#task.context.host);
    this.#report({ places, scanned: true, indexing: null, notice: this.#task.location.notice });
    if (this.#valuesFor !== this.#status.sessions) coordinator.gatherValues();
    this.#valuesFor = this.#status.sessions;
  }

  #listWarnings(): string[] {
    const { host, settings } = this.#task.context;
    return [
      ...settings.warnings.map((warning) => warning.replace(getSettingsPath(host), "~/.ahrc")),
      ...(this.#marksFault ? [this.#marksFault] : []),
      ...this.#backupFailures.map(({ path, reason }) => `${shortenPath(path, host.home)}: ${reason}`),
    ];
  }

  #report(change: Partial<EngineStatus>): void {
    const history = this.#coordinator?.history;
    const known = history && {
      project: this.#task.only ? null : (history.currentProject?.projectName ?? null),
      sessions: history.catalog.trees.length,
      live: this.#coordinator ? countLive(this.#coordinator.live.values()) : undefined,
      limits: listPlanLimits(history, Date.now()),
      wasOpen: describeWasOpen(history),
      problems: [
        ...this.#unknownStores,
        ...this.#failures,
        ...history.roots.flatMap((root) => listSourceProblems(history.index, root)),
      ],
    };
    this.#status = { ...this.#status, ...known, warnings: this.#listWarnings(), ...change };
    if (this.#coordinator) this.#coordinator.indexed = this.#status.scanned && this.#status.indexing === null;
    const text = JSON.stringify(this.#status);
    if (text !== this.#sentStatus) this.#send({ type: "status", status: this.#status });
    this.#sentStatus = text;
    if (this.#coordinator?.indexed)
      for (const message of this.#waits.update(this.#coordinator.live)) this.#send(message);
  }
}
