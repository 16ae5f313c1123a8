import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { listRoots } from "../../agents/roots.ts";
import type { Context } from "../../config/context.ts";
import { takeLock, withLock } from "../../runtime/lock.ts";
import { recordDeletions } from "../../sync/deletions.ts";
import { withIndex } from "../../sync/open-index.ts";
import { syncOnce } from "../../sync/sync-once.ts";
import { removeOldMarkers } from "../once.ts";
import { proposeFromStopped, recordStopped, takeStopped } from "./repeated-failures.ts";

/** An agent may write the last lines of a turn after it has called its hooks. */
const SETTLE_MS = 500;

/**
 * Brings the index and the vault up to date, and proposes lessons. However many turns end, one process works and one
 * waits. The waiting one has not scanned yet, so it covers every turn that ends meanwhile.
 */
export async function syncAfterTurn(context: Context, indexPath: string, sessionId?: string): Promise<void> {
  const { host, settings } = context;
  recordStopped(host, sessionId);
  const getLockPath = (name: string) => join(dirname(indexPath), name);
  const leaveQueue = takeLock(getLockPath("hook-next"));
  if (!leaveQueue) return;
  await withLock(getLockPath("hook"), async () => {
    leaveQueue();
    const stopped = takeStopped(host);
    await sleep(SETTLE_MS);
    await withIndex(indexPath, (index) =>
      syncOnce(index, listRoots(host, settings), {
        backup: { settings: settings.vault },
        onIndexed: () => recordDeletions(context, index),
        onBackedUp: () => proposeFromStopped(context, index, stopped),
      }),
    );
    removeOldMarkers(host, Date.now());
  });
}
