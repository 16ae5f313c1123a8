import { type LiveSessions, listLiveSessions } from "../agents/live.ts";
import type { Root } from "../agents/roots.ts";
import { BUSY } from "../agents/shared/database.ts";
import { TrackedFs } from "../agents/shared/tracked-fs.ts";
import type { VaultSettings } from "../config/settings.ts";
import type { Index } from "../store/database.ts";
import { type BackupSummary, backUpSessions } from "./backup.ts";
import { FolderWatcher } from "./folder-watcher.ts";
import { IdleTimer } from "./idle-timer.ts";
import { withIndex } from "./open-index.ts";
import { type RefreshOptions, type RefreshResult, refreshIndex } from "./refresh.ts";
import { verifyIndexAndVault } from "./sync-once.ts";
import { findVerifyDelay } from "./verify.ts";
import { createWatchList } from "./watch-list.ts";
import { captureWatchState, type WatchState } from "./watch-state.ts";

const LONGEST_PAUSE_MS = 2000;
/** Checking a huge file in full delays updates, so the check waits a limited time for a pause in the writing. */
const QUIET_MS = 2000;
const LONGEST_POSTPONEMENT_MS = 5 * 60_000;

export type WatchOptions = RefreshOptions &
  Readonly<{
    changes?: FolderWatcher;
    onRebuild?(): void;
    /** Also backs up to the vault whenever the index is current. */
    backup?: Readonly<{ settings: VaultSettings; onFirst?(): void; onBackedUp(backedUp: BackupSummary): void }>;
    /** After this long without work, offers the state that lets an idle watcher take over. */
    idle?: Readonly<{ afterMs: number; onIdle(state: WatchState): void }>;
  }>;

/** Refreshes the index now and after every change, for as long as the caller keeps iterating. */
export async function* watchAndSync(
  indexPath: string,
  roots: readonly Root[],
  { changes = new FolderWatcher(), onRebuild, backup, idle, ...options }: WatchOptions,
): AsyncGenerator<RefreshResult & { live: LiveSessions }> {
  const runOnIndex = <T>(work: (index: Index) => Promise<T>) => withIndex(indexPath, work, { onRebuild });
  const idleTimer = idle && new IdleTimer(idle.afterMs, changes.markChanged);
  let [readAt, verifiedAt] = [0, performance.now()];
  let verifyTimer: NodeJS.Timeout | undefined;
  try {
    for (let full = options.full ?? false; ; full = false) {
      const start = performance.now();
      const refreshed = await runOnIndex((index) => refreshIndex(index, roots, { ...options, full }));
      const disk = new TrackedFs();
      const live = listLiveSessions(roots, { disk, panes: true });
      const took = performance.now() - start;
      yield { ...refreshed, live };
      changes.watch(createWatchList(roots, [disk, ...refreshed.scans.map((scan) => scan.disk)], live));
      const pauseAllowedAt = performance.now() + Math.max(1000, 5 * took);
      const shouldPause = () => changes.pending && performance.now() > pauseAllowedAt;
      const backedUp =
        backup && (await runOnIndex((index) => backUpSessions(index, refreshed.scans, { ...backup, shouldPause })));
      if (backedUp) backup?.onBackedUp(backedUp);
      if (refreshed.failures.some(({ reason }) => reason === BUSY)) changes.markChanged();
      if (refreshed.read > 0) readAt = performance.now();
      const delay = backup && (await runOnIndex(async (index) => findVerifyDelay(index, roots)));
      clearTimeout(verifyTimer);
      if (backup && delay !== undefined) {
        const quietAt = Math.min(readAt + QUIET_MS, verifiedAt + LONGEST_POSTPONEMENT_MS);
        const wait = Math.max(delay, quietAt - performance.now());
        if (wait === 0) await runOnIndex((index) => verifyIndexAndVault(index, roots, backup.settings));
        if (wait === 0) verifiedAt = performance.now();
        // After a check, the next round lets the caller show what it changed.
        verifyTimer = setTimeout(changes.markChanged, wait);
      } else verifiedAt = performance.now();
      if (idleTimer?.isIdleAfter(start, refreshed, backedUp) && delay === undefined) {
        const state = await runOnIndex(async (index) => captureWatchState(index, refreshed.scans, live, disk));
        if (state) idle?.onIdle(state);
      }
      await changes.waitForChange(Math.min(LONGEST_PAUSE_MS, 5 * took));
    }
  } finally {
    clearTimeout(verifyTimer);
    idleTimer?.close();
    changes.close();
  }
}
