import { Child, SMALL_HEAP } from "../../runtime/child-process.ts";
import type { WatcherNews, WatcherTask } from "../../sync/watcher.ts";

const RESTART_MS = 2000;
/** After a restart the worker waits longer, because an agent is active and more changes will follow. */
const REST_AFTER_MS = { first: 5000, later: 60_000 };

type Task = Omit<WatcherTask, "idleAfterMs">;

/** Runs the sync worker while there is work for it, and restarts it if it dies. */
export class IndexingProcess {
  readonly #task: Task;
  readonly #tell: (news: WatcherNews) => void;
  #child: Child<WatcherTask, WatcherNews> | undefined;
  #looks = 0;
  #hasRested = false;
  #stopped = false;

  constructor(task: Task, tell: (news: WatcherNews) => void) {
    this.#task = task;
    this.#tell = tell;
  }

  get resting(): boolean {
    return this.#hasRested && !this.#child;
  }

  /** Starts the worker, or asks it to rescan. */
  readonly poke = (): void => {
    if (this.#stopped) return;
    this.#child ??= this.#start();
    this.#looks += 1;
    const task: WatcherTask = { ...this.#task, idleAfterMs: REST_AFTER_MS[this.#hasRested ? "later" : "first"] };
    this.#child.send(task);
  };

  #start(): Child<WatcherTask, WatcherNews> {
    this.#looks = 0;
    return new Child(["sync-worker", "watch"], {
      execArgv: [SMALL_HEAP, "--heap-growing-percent=30"],
      onMessage: (news) => this.#hear(news),
      onEnd: (reason) => {
        this.#child = undefined;
        this.#tell({ type: "failed", reason: `Indexing stopped (${reason}); starting it again` });
        setTimeout(this.poke, RESTART_MS).unref();
      },
    });
  }

  #hear(news: WatcherNews): void {
    if (news.type === "idle") {
      if (news.scanRequests < this.#looks) return;
      this.#hasRested = true;
      this.#end();
    }
    this.#tell(news);
  }

  #end(): void {
    this.#child?.kill();
    this.#child = undefined;
  }

  stop(): void {
    this.#stopped = true;
    this.#end();
  }
}
