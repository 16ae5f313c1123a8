import type { ChildProcess } from "node:child_process";
import { onEnd, startChild } from "./child.ts";
import type { Setup } from "./messages.ts";

/** Sessions that calls have brought into the index are copied to the vault together, this much later. */
const SOON_MS = 10_000;

/** Runs the background process that indexes and then keeps copies in the vault. It ends when both are current. */
export class Upkeep {
  readonly #setup: Setup;
  #child: ChildProcess | undefined;
  #embedder: ChildProcess | undefined;
  #embedAgain = false;
  #stopped = false;
  #indexing: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #verifyTimer: NodeJS.Timeout | undefined;

  constructor(setup: Setup) {
    this.#setup = setup;
  }

  /** Settles when the index is current, or the attempt has failed. */
  index(): Promise<void> {
    this.#indexing ??= new Promise<void>((resolve) => {
      // The copying can take long, and the next process goes on with it.
      this.#stopIndexer();
      const child = startChild({ type: "upkeep", setup: this.#setup });
      this.#child = child;
      child.once("message", () => resolve());
      child.on("message", (message) => {
        if (message === "embed") this.#embed();
        if (typeof message === "number" && this.#child === child && !this.#stopped)
          this.#verifyTimer = setTimeout(() => this.soon(), Math.max(0, message - SOON_MS));
      });
      onEnd(child, () => {
        if (this.#child === child) this.#child = undefined;
        resolve();
      });
    }).then(() => {
      this.#indexing = undefined;
    });
    return this.#indexing;
  }

  soon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      if (this.#child) this.soon();
      else void this.index();
    }, SOON_MS);
  }

  stop(): void {
    this.#stopIndexer();
    this.#stopped = true;
    this.#embedder?.kill("SIGKILL");
  }

  /** A first pass can take hours, so it has a process of its own and holds up no copy. */
  #embed(): void {
    this.#embedAgain = this.#embedder !== undefined;
    if (this.#embedder || this.#stopped) return;
    const child = startChild({ type: "embed", setup: this.#setup });
    this.#embedder = child;
    onEnd(child, () => {
      if (this.#embedder !== child) return;
      this.#embedder = undefined;
      if (this.#embedAgain) this.#embed();
    });
  }

  #stopIndexer(): void {
    clearTimeout(this.#timer);
    clearTimeout(this.#verifyTimer);
    this.#timer = undefined;
    this.#child?.kill("SIGKILL");
  }
}
