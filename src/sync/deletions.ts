/** Records which sessions the user deleted, since their age cannot show that once the agent's clean-up is due. */
import { findEarlyDeletionAge } from "../agents/retention.ts";
import { listRoots } from "../agents/roots.ts";
import { type Context, getVaultFolder } from "../config/context.ts";
import { getSourceKey } from "../model/session.ts";
import { isStorageError } from "../model/user-error.ts";
import type { Index } from "../store/database.ts";
import { findRowsByKey, listBackupOnlyRows, readSessions } from "../store/sessions.ts";
import { wasBackedUpElsewhere } from "../vault/arrival.ts";
import { readSessionMarks, setMarks } from "../vault/marks.ts";
import { recordHome } from "../vault/moves.ts";

async function updateMarks(context: Context, index: Index, now: number): Promise<void> {
  const vault = getVaultFolder(context);
  const marked = new Set([...readSessionMarks(vault)].flatMap(([key, { deleted }]) => (deleted ? key : [])));
  for (const root of listRoots(context.host, context.settings)) {
    const age = findEarlyDeletionAge(root);
    if (age === Infinity) continue;
    const rows = [...listBackupOnlyRows(index, root, now - age), ...findRowsByKey(index, [...marked])];
    // A session that was restored loses its mark.
    for (const session of rows.length > 0 ? readSessions(index, root, rows) : []) {
      const { key, kept } = session;
      if (kept === marked.has(key) || (kept && wasBackedUpElsewhere(root, getSourceKey(session)))) continue;
      await setMarks(vault, new Map([[key, { deleted: kept }]]));
    }
  }
}

/** An unwritable vault does not fail the command: the session's age still identifies it, and the next run tries again. */
export async function recordDeletions(context: Context, index: Index, now = Date.now()): Promise<void> {
  try {
    await recordHome(getVaultFolder(context), context.host.home);
    await updateMarks(context, index, now);
  } catch (error) {
    if (!isStorageError(error)) throw error;
  }
}
