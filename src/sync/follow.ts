import { type LiveSessions, liveSessions } from "../agents/live.ts";
import type { Root } from "../agents/roots.ts";
import { BUSY } from "../agents/shared/database.ts";
import { Disk } from "../agents/shared/disk.ts";
import type { VaultSettings } from "../config/settings.ts";
import { Changes, foldersToWatch } from "./changes.ts";
import { type Kept, keepSessions } from "./keeper.ts";
import { withIndex } from "./recovery.ts";
import { type Refreshed, type RefreshOptions, refresh } from "./refresh.ts";

const LONGEST_REST_MS = 2000;

export type FollowOptions = RefreshOptions &
  Readonly<{
    changes?: Changes;
    onRebuild?(): void;
    /** Keep copies in the vault too, whenever the index is current. */
    keep?: Readonly<{ settings: VaultSettings; onFirst?(): void; onKept(kept: Kept): void }>;
  }>;

/** Refreshes the index now and after every change, for as long as the caller goes on asking. */
export async function* follow(
  indexPath: string,
  roots: readonly Root[],
  { changes = new Changes(), onRebuild, keep, ...options }: FollowOptions,
): AsyncGenerator<Refreshed & { live: LiveSessions }> {
  try {
    for (let full = options.full ?? false; ; full = false) {
      const start = performance.now();
      const refreshed = await withIndex(indexPath, (index) => refresh(index, roots, { ...options, full }), onRebuild);
      const disk = new Disk();
      const live = liveSessions(roots, disk);
      const took = performance.now() - start;
      yield { ...refreshed, live };
      changes.watch(foldersToWatch(roots, [disk, ...refreshed.surveys.map((survey) => survey.disk)]));
      if (keep) {
        const rested = performance.now() + Math.max(1000, 5 * took);
        const shouldPause = () => changes.pending && performance.now() > rested;
        keep.onKept(
          await withIndex(
            indexPath,
            (index) => keepSessions(index, refreshed.surveys, { ...keep, shouldPause }),
            onRebuild,
          ),
        );
      }
      if (refreshed.failures.some(({ reason }) => reason === BUSY)) changes.poke();
      await changes.next(Math.min(LONGEST_REST_MS, 5 * took));
    }
  } finally {
    changes.close();
  }
}
