/** The browser's link to the history. Searching is done by a thread, and indexing by a process, so that keys never wait. */
import { type ChildProcess, fork } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { rootsOf } from "../agents/roots.ts";
import type { Context } from "../config/context.ts";
import { reasonOf } from "../model/user-error.ts";
import { locateIndex } from "../store/location.ts";
import type { WatcherNews, WatcherTask } from "../sync/watcher.ts";
import type { ListRequest, News, Request } from "../view/news.ts";
import type { FromWorker, ToWorker, WorkerTask } from "./engine/messages.ts";

export type Engine = Readonly<{
  send(request: Request): void;
  /** News that came before this call is handed over at once. */
  listen(handler: (news: News) => void): void;
  close(): void;
}>;

const RESTART_MS = 2000;
/** No watch reports a network disk's changes or an agent's death, so the files are looked at this often while keys come. */
const LOOK_AGAIN_MS = 10_000;

/** Keeps the indexing process alive until it is stopped. */
class Watcher {
  readonly #task: WatcherTask;
  readonly #tell: (news: WatcherNews) => void;
  #child: ChildProcess | undefined;
  #stopped = false;

  constructor(task: WatcherTask, tell: (news: WatcherNews) => void) {
    this.#task = task;
    this.#tell = tell;
  }

  /** Starts it, or makes it look again. */
  readonly poke = (): void => {
    if (this.#stopped) return;
    this.#child ??= this.#start();
    this.#child.send(this.#task, () => {});
  };

  #start(): ChildProcess {
    // In a process group of its own, Ctrl-Z does not stop it while it holds the writer's lock.
    const child = fork(fileURLToPath(new URL("./watcher.js", import.meta.url)), {
      detached: true,
      stdio: "ignore",
      execArgv: ["--max-semi-space-size=8", "--heap-growing-percent=30"],
    });
    const lost = (reason: string) => {
      if (this.#stopped || this.#child !== child) return;
      this.#child = undefined;
      this.#tell({ type: "failed", reason: `Indexing stopped (${reason}); starting it again` });
      setTimeout(this.poke, RESTART_MS).unref();
    };
    child.on("message", (news: WatcherNews) => this.#tell(news));
    child.on("error", (error) => lost(reasonOf(error)));
    return child.on("exit", (status, signal) => lost(signal ?? `status ${status}`));
  }

  stop(): void {
    this.#stopped = true;
    this.#child?.kill("SIGKILL");
  }
}

export function startEngine(context: Context, first: ListRequest, only?: ReadonlySet<string>): Engine {
  const location = locateIndex(context.host);
  const cold = !existsSync(location.path);
  const workerData: WorkerTask = { context, location, first, only };
  // From a limit of 2 GB up, V8 lets a heap grow to four times what is alive; below that, to less than twice.
  const resourceLimits = { maxYoungGenerationSizeMb: 16, maxOldGenerationSizeMb: 1536 };
  const worker = new Worker(new URL("./search-worker.js", import.meta.url), { workerData, resourceLimits });
  const post = (message: ToWorker) => worker.postMessage(message);
  const task = {
    indexPath: location.path,
    roots: rootsOf(context.host, context.settings),
    vault: context.settings.vault,
    semantic: context.settings.semantic,
  };
  const watcher = new Watcher(task, (news) => post({ type: "watcher", news }));
  // With an index there is something to show at once, and the processor is left to that first.
  if (cold) watcher.poke();
  let lookedAt = performance.now();
  const look = () => {
    lookedAt = performance.now();
    watcher.poke();
  };

  const early: News[] = [];
  let handle = (news: News) => void early.push(news);
  worker.on("message", (message: FromWorker) => (message.type === "look" ? look() : handle(message)));
  worker.on("error", (error) => handle({ type: "failed", reason: reasonOf(error) }));
  return {
    send(request) {
      post(request);
      if (performance.now() - lookedAt > LOOK_AGAIN_MS) look();
    },
    listen(handler) {
      handle = (news) => void handler(news);
      for (const news of early.splice(0)) handler(news);
    },
    close() {
      handle = () => {};
      watcher.stop();
      void worker.terminate();
    },
  };
}
