import type { Kept } from "./backup.ts";
import type { Refreshed } from "./refresh.ts";

/** Tells when an indexer has had nothing to do for long enough to rest. */
export class Lull {
  readonly #ms: number;
  readonly #lookAgain: () => void;
  #busyAt = performance.now();
  #timer: NodeJS.Timeout | undefined;

  /** `lookAgain` is called when the time is up, since only a round that finds nothing then ends the lull. */
  constructor(ms: number, lookAgain: () => void) {
    this.#ms = ms;
    this.#lookAgain = lookAgain;
  }

  /** Takes in what a round that began at `start` did. */
  isOverAfter(start: number, { read, removed, failures }: Refreshed, kept: Kept | undefined): boolean {
    const failed = failures.length + (kept?.failures.length ?? 0);
    if (read + removed + failed + (kept ? kept.copied + kept.left : 0) > 0) this.#busyAt = performance.now();
    const end = this.#busyAt + this.#ms;
    this.close();
    // A lasting failure would be met again at every such look.
    if (start < end && failed === 0) this.#timer = setTimeout(this.#lookAgain, end - performance.now());
    return start >= end;
  }

  close(): void {
    clearTimeout(this.#timer);
  }
}
