/** Starts one of our worker processes and talks to it. `parent-process.ts` is the worker's end. */
import { type ChildProcess, type ForkOptions, fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

export type SyncMode = "watch" | "once" | "embed" | "backup" | "hook";
export type QueryMode = "mcp" | "library";
type Program = readonly ["sync-worker", SyncMode, ...string[]] | readonly ["query-worker", QueryMode, ...string[]];

export const SMALL_HEAP = "--max-semi-space-size=8";
/** The worker writes to its parent's standard error. */
export const SHARED_LOG: ForkOptions["stdio"] = ["ignore", "ignore", "inherit", "ipc"];

const DEFAULTS: ForkOptions & { windowsHide: boolean } = {
  // In its own process group, Ctrl-Z does not stop the worker while it holds a lock.
  detached: true,
  // The worker shares no stream with its parent, because a pipe's reader waits until every writer has closed it.
  stdio: "ignore",
  execArgv: [SMALL_HEAP],
  windowsHide: true,
};

type Options<ToParent> = ForkOptions &
  Readonly<{
    onMessage?(message: ToParent): void;
    /** Called when the worker ends or fails to start, unless `kill` ended it. */
    onEnd?(reason: string): void;
  }>;

export class Child<ToChild extends object = never, ToParent = never> {
  /** Resolves with the reason once the worker has ended in any way, and its last message has arrived. */
  readonly ended: Promise<string>;
  readonly #process: ChildProcess;
  #killed = false;

  /** Other users can read the arguments, so anything private goes in a message. */
  constructor([script, ...args]: Program, { onMessage, onEnd, ...options }: Options<ToParent> = {}) {
    const child = fork(fileURLToPath(new URL(`./${script}.js`, import.meta.url)), args, { ...DEFAULTS, ...options });
    this.#process = child;
    if (onMessage) child.on("message", (message: ToParent) => this.#killed || onMessage(message));
    this.ended = new Promise((resolve) => {
      child.on("error", (error) => resolve(error.message));
      child.on("exit", (status, signal) => {
        const finish = () => resolve(signal ?? `status ${status}`);
        if (child.connected) child.once("disconnect", finish);
        else finish();
      });
    });
    void this.ended.then((reason) => this.#killed || onEnd?.(reason));
  }

  async waitForStart(): Promise<void> {
    await once(this.#process, "spawn");
  }

  /** A message can only fail to be sent when the worker is ending, which `onEnd` reports. */
  send(message: ToChild): void {
    if (this.#process.connected) this.#process.send(message, () => {});
  }

  /** Sets whether the worker keeps this process from exiting. */
  keepParentAlive(keep: boolean): void {
    const method = keep ? "ref" : "unref";
    this.#process[method]();
    this.#process.channel?.[method]();
  }

  disconnect(): void {
    if (this.#process.connected) this.#process.disconnect();
  }

  /** Every worker is safe to kill at any moment. */
  kill(): void {
    this.#killed = true;
    this.#process.kill("SIGKILL");
  }
}
