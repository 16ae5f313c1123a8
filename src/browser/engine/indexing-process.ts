import { Child, SMALL_HEAP } from "../../runtime/child-process.ts";
import type { WatchMessage, WatchTask } from "../../sync/watch-mode.ts";

const RESTART_MS = 2000;
/** After a restart the worker waits longer, because an agent is active and more changes will follow. */
const IDLE_AFTER_MS = { first: 5000, later: 60_000 };

type Task = Omit<WatchTask, "idleAfterMs">;

/** Runs the sync worker while there is work for it, and restarts it if it dies. */
export class IndexingProcess {
  readonly #task: Task;
  readonly #notify: (message: WatchMessage) => void;
  #child: Child<WatchTask, WatchMessage> | undefined;
  #scanRequests = 0;
  #hasBeenIdle = false;
  #stopped = false;

  constructor(task: Task, notify: (message: WatchMessage) => void) {
    this.#task = task;
    this.#notify = notify;
  }

  get isIdle(): boolean {
    return this.#hasBeenIdle && !this.#child;
  }

  /** Starts the worker, or asks it to rescan. */
  readonly requestScan = (): void => {
    if (this.#stopped) return;
    this.#child ??= this.#start();
    this.#scanRequests += 1;
    const task: WatchTask = { ...this.#task, idleAfterMs: IDLE_AFTER_MS[this.#hasBeenIdle ? "later" : "first"] };
    this.#child.send(task);
  };

  #start(): Child<WatchTask, WatchMessage> {
    this.#scanRequests = 0;
    return new Child(["sync-worker", "watch"], {
      execArgv: [SMALL_HEAP, "--heap-growing-percent=30"],
      onMessage: (message) => this.#onMessage(message),
      onEnd: (reason) => {
        this.#child = undefined;
        this.#notify({ type: "failed", reason: `Indexing stopped (${reason}); starting it again` });
        setTimeout(this.requestScan, RESTART_MS).unref();
      },
    });
  }

  #onMessage(message: WatchMessage): void {
    if (message.type === "idle") {
      if (message.scanRequests < this.#scanRequests) return;
      this.#hasBeenIdle = true;
      this.#end();
    }
    this.#notify(message);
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
