import type { Host } from "../config/host.ts";
import { Child, SHARED_LOG } from "../runtime/child-process.ts";
import type { SyncMessage } from "../sync/once-mode.ts";

/** Sessions that calls have added to the index are backed up together, after this delay. */
const SOON_MS = 10_000;

/** Decides when the MCP server runs the sync worker, which ends once the index and the vault are current. */
export class SyncScheduler {
  readonly #host: Host;
  #child: Child<Host, SyncMessage> | undefined;
  #embedder: Child<Host> | undefined;
  #embedAgain = false;
  #stopped = false;
  #indexing: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #verifyTimer: NodeJS.Timeout | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  /** Resolves when the index is current, or the attempt has failed. */
  syncNow(): Promise<void> {
    this.#indexing ??= new Promise<unknown>((resolve) => {
      // A backup can take long, and the next worker continues it.
      this.#stopIndexer();
      this.#child = new Child(["sync-worker", "once"], {
        stdio: SHARED_LOG,
        onMessage: (message) => {
          resolve(message);
          if (message.type === "verify")
            this.#verifyTimer = setTimeout(() => this.syncSoon(), Math.max(0, message.delayMs - SOON_MS));
          else if (message.embeds) this.#embed();
        },
        onEnd: () => {
          this.#child = undefined;
        },
      });
      this.#child.send(this.#host);
      void this.#child.ended.then(resolve);
    }).then(() => {
      this.#indexing = undefined;
    });
    return this.#indexing;
  }

  syncSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      if (this.#child) this.syncSoon();
      else void this.syncNow();
    }, SOON_MS);
  }

  stop(): void {
    this.#stopIndexer();
    this.#stopped = true;
    this.#embedder?.kill();
  }

  /** A first pass can take hours, so it has its own process and delays no backup. */
  #embed(): void {
    this.#embedAgain = this.#embedder !== undefined;
    if (this.#embedder || this.#stopped) return;
    const onEnd = () => {
      this.#embedder = undefined;
      if (this.#embedAgain) this.#embed();
    };
    this.#embedder = new Child(["sync-worker", "embed"], { stdio: SHARED_LOG, onEnd });
    this.#embedder.send(this.#host);
  }

  #stopIndexer(): void {
    clearTimeout(this.#timer);
    clearTimeout(this.#verifyTimer);
    this.#timer = undefined;
    this.#child?.kill();
  }
}
