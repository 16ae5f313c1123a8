import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { rootsOf } from "../../agents/roots.ts";
import type { Context } from "../../config/context.ts";
import { takeLock, withLock } from "../../runtime/lock.ts";
import { recordDeletions } from "../../sync/deletions.ts";
import { withIndex } from "../../sync/recovery.ts";
import { syncOnce } from "../../sync/sync-once.ts";
import { dropOldNotes } from "../once.ts";
import { noteStopped, proposeFromStopped, takeStopped } from "./repeated-failures.ts";

/** An agent may write the last lines of a turn after it has called its hooks. */
const SETTLE_MS = 500;

/**
 * Brings the index and the vault up to date, and proposes lessons. However many turns end, one process works and one
 * waits. The waiting one has not scanned yet, so it covers every turn that ends meanwhile.
 */
export async function archive(context: Context, indexPath: string, sessionId?: string): Promise<void> {
  const { host, settings } = context;
  noteStopped(host, sessionId);
  const lock = (name: string) => join(dirname(indexPath), name);
  const leaveQueue = takeLock(lock("hook-next"));
  if (!leaveQueue) return;
  await withLock(lock("hook"), async () => {
    leaveQueue();
    const stopped = takeStopped(host);
    await sleep(SETTLE_MS);
    await withIndex(indexPath, (index) =>
      syncOnce(index, rootsOf(host, settings), {
        backup: { settings: settings.vault },
        onIndexed: () => recordDeletions(context, index),
        onBackedUp: () => proposeFromStopped(context, index, stopped),
      }),
    );
    dropOldNotes(host, Date.now());
  });
}
