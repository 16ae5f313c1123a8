import type { CallToolResult } from "@modelcontextprotocol/server";
import { Child, SHARED_LOG } from "../runtime/child-process.ts";
import { type Call, type FromAnswerer, type Setup, type ToAnswerer, toolError } from "./messages.ts";
import { Upkeep } from "./upkeep.ts";

/** After this long without a call, the query worker is stopped to free its memory. */
const REST_MS = 60_000;

type QueryWorker = Child<Setup | ToAnswerer, FromAnswerer>;

/**
 * Sends tool calls to the query worker, one at a time. Only a kill stops a runaway regular expression, and a
 * thread that is ended inside SQLite can take its process with it.
 */
export class CallQueue {
  readonly #setup: Setup;
  readonly #upkeep: Upkeep;
  #child: QueryWorker | undefined;
  #last: Promise<unknown> = Promise.resolve();
  #finish: ((result: CallToolResult) => void) | undefined;
  #rest: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(setup: Setup) {
    this.#setup = setup;
    this.#upkeep = new Upkeep(setup.host);
  }

  /** Starts indexing, so that the first call finds less to do. */
  prepare(): void {
    void this.#upkeep.index();
  }

  answer(call: Call, signal: AbortSignal): Promise<CallToolResult> {
    const answered = this.#last.then(() =>
      signal.aborted || this.#closed ? toolError("Cancelled.") : this.#run(call, signal),
    );
    this.#last = answered.catch(() => {});
    return answered;
  }

  close(): void {
    this.#closed = true;
    this.#kill();
    this.#upkeep.stop();
  }

  readonly #kill = (): void => {
    clearTimeout(this.#rest);
    this.#child?.kill();
    this.#child = undefined;
    this.#finish?.(toolError("Cancelled."));
  };

  #run(call: Call, signal: AbortSignal): Promise<CallToolResult> {
    clearTimeout(this.#rest);
    return new Promise((resolve) => {
      this.#child ??= this.#start();
      signal.addEventListener("abort", this.#kill);
      this.#finish = (result) => {
        this.#finish = undefined;
        signal.removeEventListener("abort", this.#kill);
        if (this.#child) this.#rest = setTimeout(this.#kill, REST_MS);
        resolve(result);
      };
      this.#child.send({ type: "call", call });
    });
  }

  #start(): QueryWorker {
    const child: QueryWorker = new Child(["query-worker", "mcp"], {
      stdio: SHARED_LOG,
      onMessage: (message) => {
        if (message.type === "result") this.#finish?.(message.result);
        if (message.type === "read") this.#upkeep.soon();
        if (message.type === "behind") void this.#upkeep.index().then(() => child.send({ type: "indexed" }));
      },
      onEnd: (reason) => {
        this.#child = undefined;
        this.#finish?.(toolError(`The process that answers calls ended (${reason}). The next call starts another.`));
      },
    });
    child.send(this.#setup);
    return child;
  }
}
