import type { CallToolResult } from "@modelcontextprotocol/server";
import { Child, SHARED_LOG } from "../runtime/child-process.ts";
import { type FromQueryWorker, type McpCall, type McpSetup, type ToQueryWorker, toToolError } from "./messages.ts";
import { SyncScheduler } from "./sync-scheduler.ts";

/** After this long without a call, the query worker is stopped to free its memory. */
const IDLE_MS = 60_000;

type QueryWorker = Child<McpSetup | ToQueryWorker, FromQueryWorker>;

/**
 * Sends tool calls to the query worker, one at a time. Only a kill stops a runaway regular expression, and a
 * thread that is ended inside SQLite can take its process with it.
 */
export class CallQueue {
  readonly #setup: McpSetup;
  readonly #sync: SyncScheduler;
  #child: QueryWorker | undefined;
  #last: Promise<unknown> = Promise.resolve();
  #finish: ((result: CallToolResult) => void) | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(setup: McpSetup) {
    this.#setup = setup;
    this.#sync = new SyncScheduler(setup.host);
  }

  /** Starts indexing, so that the first call finds less to do. */
  prepare(): void {
    void this.#sync.syncNow();
  }

  answer(call: McpCall, signal: AbortSignal): Promise<CallToolResult> {
    const answered = this.#last.then(() =>
      signal.aborted || this.#closed ? toToolError("Cancelled.") : this.#run(call, signal),
    );
    this.#last = answered.catch(() => {});
    return answered;
  }

  close(): void {
    this.#closed = true;
    this.#kill();
    this.#sync.stop();
  }

  readonly #kill = (): void => {
    clearTimeout(this.#idleTimer);
    this.#child?.kill();
    this.#child = undefined;
    this.#finish?.(toToolError("Cancelled."));
  };

  #run(call: McpCall, signal: AbortSignal): Promise<CallToolResult> {
    clearTimeout(this.#idleTimer);
    return new Promise((resolve) => {
      this.#child ??= this.#start();
      signal.addEventListener("abort", this.#kill);
      this.#finish = (result) => {
        this.#finish = undefined;
        signal.removeEventListener("abort", this.#kill);
        if (this.#child) this.#idleTimer = setTimeout(this.#kill, IDLE_MS);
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
        if (message.type === "read") this.#sync.syncSoon();
        if (message.type === "behind") void this.#sync.syncNow().then(() => child.send({ type: "indexed" }));
      },
      onEnd: (reason) => {
        this.#child = undefined;
        this.#finish?.(toToolError(`The process that answers calls ended (${reason}). The next call starts another.`));
      },
    });
    child.send(this.#setup);
    return child;
  }
}
