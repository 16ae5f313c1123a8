import type { Env } from "../config/host.ts";
import { Child } from "../runtime/child-process.ts";
import { HistoryError } from "./error.ts";
import type { LibraryCalls, LibraryMethod, LibraryReply, LibraryRequest, LibrarySetup } from "./protocol.ts";

type Waiter = Readonly<{ resolve(value: never): void; reject(error: Error): void }>;

/**
 * The process that does the library's work. Indexing sets V8 flags and a variable that SQLite reads once for the whole
 * process, and holds its thread for seconds; the host program must see none of that.
 */
export class Connection {
  readonly #child: Child<LibraryRequest, LibraryReply>;
  readonly #waiting: Waiter[] = [];
  #open = true;

  constructor(setup: LibrarySetup, env: Env) {
    this.#child = new Child(["query-worker", "library", JSON.stringify(setup)], {
      // The host program's debugger, loaders and preloads do not apply to this process.
      env: { ...env, NODE_OPTIONS: undefined },
      execArgv: [],
      detached: false,
      serialization: "advanced",
      onMessage: (reply) => this.#settle(reply),
      onEnd: (reason) => this.#fail(new Error(`The process that reads the history ended (${reason}).`)),
    });
  }

  get isOpen(): boolean {
    return this.#open;
  }

  call<M extends LibraryMethod>(method: M, ...args: Parameters<LibraryCalls[M]>): Promise<ReturnType<LibraryCalls[M]>> {
    return new Promise((resolve, reject) => {
      this.#child.send({ method, args });
      this.#waiting.push({ resolve, reject });
      // Only a call in progress keeps the host program alive.
      this.#child.keepParentAlive(true);
    });
  }

  async close(): Promise<void> {
    // The worker may be in the middle of a long search.
    if (this.#waiting.length > 0) this.#child.kill();
    else this.#child.disconnect();
    this.#fail(new HistoryError("The history was closed."));
    this.#child.keepParentAlive(true);
    await this.#child.ended;
  }

  #settle(reply: LibraryReply): void {
    const waiter = this.#waiting.shift();
    if (!waiter) return;
    if (this.#waiting.length === 0) this.#child.keepParentAlive(false);
    if ("value" in reply) waiter.resolve(reply.value as never);
    else waiter.reject(reply.isUserError ? new HistoryError(reply.error) : new Error(reply.error));
  }

  #fail(error: Error): void {
    this.#open = false;
    for (const waiter of this.#waiting.splice(0)) waiter.reject(error);
  }
}
