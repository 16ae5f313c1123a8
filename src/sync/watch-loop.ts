import { type LiveSessions, liveSessions } from "../agents/live.ts";
import type { Root } from "../agents/roots.ts";
import { BUSY } from "../agents/shared/database.ts";
import { Disk } from "../agents/shared/tracked-fs.ts";
import type { VaultSettings } from "../config/settings.ts";
import type { Index } from "../store/database.ts";
import { type Kept, keepSessions } from "./backup.ts";
import { Changes } from "./folder-watcher.ts";
import { Lull } from "./idle-timer.ts";
import { withIndex } from "./recovery.ts";
import { type Refreshed, type RefreshOptions, refresh } from "./refresh.ts";
import { verifyIndexAndVault } from "./sync-once.ts";
import { findVerifyDelay } from "./verify.ts";
import { createWatchList } from "./watch-list.ts";
import { type Handover, handoverOf } from "./watch-state.ts";

const LONGEST_REST_MS = 2000;
/** Checking a huge file in full delays updates, so the check waits a limited time for a pause in the writing. */
const QUIET_MS = 2000;
const LONGEST_POSTPONEMENT_MS = 5 * 60_000;

export type FollowOptions = RefreshOptions &
  Readonly<{
    changes?: Changes;
    onRebuild?(): void;
    /** Also backs up to the vault whenever the index is current. */
    backup?: Readonly<{ settings: VaultSettings; onFirst?(): void; onKept(kept: Kept): void }>;
    /** After this long without work, offers the state that lets an idle watcher take over. */
    idle?: Readonly<{ afterMs: number; onIdle(state: Handover): void }>;
  }>;

/** Refreshes the index now and after every change, for as long as the caller keeps iterating. */
export async function* follow(
  indexPath: string,
  roots: readonly Root[],
  { changes = new Changes(), onRebuild, backup, idle, ...options }: FollowOptions,
): AsyncGenerator<Refreshed & { live: LiveSessions }> {
  const indexed = <T>(work: (index: Index) => Promise<T>) => withIndex(indexPath, work, { onRebuild });
  const lull = idle && new Lull(idle.afterMs, changes.poke);
  let [readAt, verifiedAt] = [0, performance.now()];
  let verifyTimer: NodeJS.Timeout | undefined;
  try {
    for (let full = options.full ?? false; ; full = false) {
      const start = performance.now();
      const refreshed = await indexed((index) => refresh(index, roots, { ...options, full }));
      const disk = new Disk();
      const live = liveSessions(roots, disk);
      const took = performance.now() - start;
      yield { ...refreshed, live };
      changes.watch(createWatchList(roots, [disk, ...refreshed.surveys.map((survey) => survey.disk)], live));
      const rested = performance.now() + Math.max(1000, 5 * took);
      const shouldPause = () => changes.pending && performance.now() > rested;
      const kept =
        backup && (await indexed((index) => keepSessions(index, refreshed.surveys, { ...backup, shouldPause })));
      if (kept) backup?.onKept(kept);
      if (refreshed.failures.some(({ reason }) => reason === BUSY)) changes.poke();
      if (refreshed.read > 0) readAt = performance.now();
      const delay = backup && (await indexed(async (index) => findVerifyDelay(index, roots)));
      clearTimeout(verifyTimer);
      if (backup && delay !== undefined) {
        const quietAt = Math.min(readAt + QUIET_MS, verifiedAt + LONGEST_POSTPONEMENT_MS);
        const wait = Math.max(delay, quietAt - performance.now());
        if (wait === 0) await indexed((index) => verifyIndexAndVault(index, roots, backup.settings));
        if (wait === 0) verifiedAt = performance.now();
        // After a check, the next round lets the caller show what it changed.
        verifyTimer = setTimeout(changes.poke, wait);
      } else verifiedAt = performance.now();
      if (lull?.isOverAfter(start, refreshed, kept) && delay === undefined) {
        const state = await indexed(async (index) => handoverOf(index, refreshed.surveys, live, disk));
        if (state) idle?.onIdle(state);
      }
      await changes.next(Math.min(LONGEST_REST_MS, 5 * took));
    }
  } finally {
    clearTimeout(verifyTimer);
    lull?.close();
    changes.close();
  }
}
