import type { ChildProcess } from "node:child_process";
import { onEnd, startChild } from "./child.ts";
import type { Setup } from "./messages.ts";

/** Sessions that calls have brought into the index are copied to the vault together, this much later. */
const SOON_MS = 10_000;

/** Runs the background process that indexes and then keeps copies in the vault. It ends when both are current. */
export class Upkeep {
  readonly #setup: Setup;
  #child: ChildProcess | undefined;
  #indexing: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(setup: Setup) {
    this.#setup = setup;
  }

  /** Settles when the index is current, or the attempt has failed. */
  index(): Promise<void> {
    this.#indexing ??= new Promise<void>((resolve) => {
      // The copying can take long, and the next process goes on with it.
      this.stop();
      const child = startChild({ type: "upkeep", setup: this.#setup });
      this.#child = child;
      child.once("message", () => resolve());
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
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#child?.kill("SIGKILL");
  }
}
