import { type ChildProcess, fork } from "node:child_process";
import { fileURLToPath } from "node:url";
import { reasonOf } from "../../model/user-error.ts";
import type { WatcherNews, WatcherTask } from "../../sync/watcher.ts";

const RESTART_MS = 2000;
/** Once a change has woken it, an agent is at work, and more will follow. */
const REST_AFTER_MS = { first: 5000, later: 60_000 };

type Task = Omit<WatcherTask, "restAfterMs">;

/** Runs the indexing process while there is work for it, and starts it again if it dies. */
export class IndexingProcess {
  readonly #task: Task;
  readonly #tell: (news: WatcherNews) => void;
  #child: ChildProcess | undefined;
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

  /** Starts it, or makes it look again. */
  readonly poke = (): void => {
    if (this.#stopped) return;
    this.#child ??= this.#start();
    this.#looks += 1;
    const task: WatcherTask = { ...this.#task, restAfterMs: REST_AFTER_MS[this.#hasRested ? "later" : "first"] };
    this.#child.send(task, () => {});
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
    this.#looks = 0;
    child.on("message", (news: WatcherNews) => this.#child === child && this.#hear(news));
    child.on("error", (error) => lost(reasonOf(error)));
    return child.on("exit", (status, signal) => lost(signal ?? `status ${status}`));
  }

  #hear(news: WatcherNews): void {
    if (news.type === "resting") {
      if (news.looks < this.#looks) return;
      this.#hasRested = true;
      this.#end();
    }
    this.#tell(news);
  }

  #end(): void {
    this.#child?.kill("SIGKILL");
    this.#child = undefined;
  }

  stop(): void {
    this.#stopped = true;
    this.#end();
  }
}
