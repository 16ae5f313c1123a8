import type { BackupSummary } from "./backup.ts";
import type { RefreshResult } from "./refresh.ts";

/** Detects when the sync worker has had no work for long enough to be stopped. */
export class IdleTimer {
  readonly #ms: number;
  readonly #rescan: () => void;
  #busyAt = performance.now();
  #timer: NodeJS.Timeout | undefined;

  /** `rescan` is called when the time is up, because only a later round without work proves idleness. */
  constructor(ms: number, rescan: () => void) {
    this.#ms = ms;
    this.#rescan = rescan;
  }

  /** Records the results of the round that began at `start`. */
  isIdleAfter(start: number, { read, removed, failures }: RefreshResult, backedUp: BackupSummary | undefined): boolean {
    const failed = failures.length + (backedUp?.failures.length ?? 0);
    if (read + removed + failed + (backedUp ? backedUp.copied + backedUp.left : 0) > 0)
      this.#busyAt = performance.now();
    const end = this.#busyAt + this.#ms;
    this.close();
    // A permanent failure would recur in every rescan.
    if (start < end && failed === 0) this.#timer = setTimeout(this.#rescan, end - performance.now());
    return start >= end;
  }

  close(): void {
    clearTimeout(this.#timer);
  }
}
