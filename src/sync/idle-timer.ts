import type { Kept } from "./backup.ts";
import type { Refreshed } from "./refresh.ts";

/** Detects when the sync worker has had no work for long enough to be stopped. */
export class Lull {
  readonly #ms: number;
  readonly #lookAgain: () => void;
  #busyAt = performance.now();
  #timer: NodeJS.Timeout | undefined;

  /** `lookAgain` is called when the time is up, because only a later round without work proves idleness. */
  constructor(ms: number, lookAgain: () => void) {
    this.#ms = ms;
    this.#lookAgain = lookAgain;
  }

  /** Records the results of the round that began at `start`. */
  isOverAfter(start: number, { read, removed, failures }: Refreshed, kept: Kept | undefined): boolean {
    const failed = failures.length + (kept?.failures.length ?? 0);
    if (read + removed + failed + (kept ? kept.copied + kept.left : 0) > 0) this.#busyAt = performance.now();
    const end = this.#busyAt + this.#ms;
    this.close();
    // A permanent failure would recur in every rescan.
    if (start < end && failed === 0) this.#timer = setTimeout(this.#lookAgain, end - performance.now());
    return start >= end;
  }

  close(): void {
    clearTimeout(this.#timer);
  }
}
