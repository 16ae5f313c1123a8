import { type ChildProcess, fork } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { Env } from "../config/host.ts";
import { HistoryError } from "./error.ts";
import type { Calls, Method, Reply, Setup } from "./protocol.ts";

type Waiter = Readonly<{ resolve(value: never): void; reject(error: Error): void }>;

/**
 * The process that does the library's work. Indexing sets V8 flags and a variable that SQLite reads once for the whole
 * process, and holds its thread for seconds; the host program must see none of that.
 */
export class Connection {
  readonly #child: ChildProcess;
  readonly #waiting: Waiter[] = [];
  readonly #ended: Promise<void>;
  #open = true;

  constructor(setup: Setup, env: Env) {
    this.#child = fork(fileURLToPath(new URL("./library-server.js", import.meta.url)), [JSON.stringify(setup)], {
      // The host's debugger, loaders and preloads are not for this process.
      env: { ...env, NODE_OPTIONS: undefined },
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    this.#child.on("message", (reply: Reply) => this.#settle(reply));
    this.#ended = new Promise<unknown>((resolve) => {
      this.#child.on("error", resolve).on("exit", (status, signal) => resolve(signal ?? `status ${status}`));
    }).then((reason) => this.#fail(new Error(`The process that reads the history ended (${reason}).`)));
  }

  get isOpen(): boolean {
    return this.#open;
  }

  call<M extends Method>(method: M, ...args: Parameters<Calls[M]>): Promise<ReturnType<Calls[M]>> {
    return new Promise((resolve, reject) => {
      // If it cannot be sent, the process is ending, and that rejects the call.
      this.#child.send({ method, args }, () => {});
      this.#waiting.push({ resolve, reject });
      this.#hold("ref");
    });
  }

  close(): Promise<void> {
    // It may be deep in a search, and being killed is safe at any moment.
    if (this.#waiting.length > 0) this.#child.kill("SIGKILL");
    else if (this.#child.connected) this.#child.disconnect();
    this.#fail(new HistoryError("The history was closed."));
    this.#child.ref();
    return this.#ended;
  }

  /** Only a call that is under way keeps the host program alive. */
  #hold(how: "ref" | "unref"): void {
    this.#child[how]();
    this.#child.channel?.[how]();
  }

  #settle(reply: Reply): void {
    const waiter = this.#waiting.shift();
    if (!waiter) return;
    if (this.#waiting.length === 0) this.#hold("unref");
    if ("value" in reply) waiter.resolve(reply.value as never);
    else waiter.reject(reply.mendable ? new HistoryError(reply.error) : new Error(reply.error));
  }

  #fail(error: Error): void {
    this.#open = false;
    for (const waiter of this.#waiting.splice(0)) waiter.reject(error);
  }
}
