/** One pass that brings the index and then the vault up to date. */

import { writeFileSync } from "node:fs";
import type { Root } from "../agents/roots.ts";
import type { VaultSettings } from "../config/settings.ts";
import type { Index } from "../store/database.ts";
import { type BackupOptions, type BackupSummary, backUpSessions } from "./backup.ts";
import { type RefreshOptions, type RefreshResult, refreshIndex } from "./refresh.ts";
import { findVerifyDelay, locateVerifyRecord, refreshAndVerify } from "./verify.ts";

export type SyncOptions = Readonly<{
  /** Checks huge files in full and looks at every copy. Otherwise that is done at the end, and only when it is due. */
  thorough?: boolean;
  indexing?: RefreshOptions;
  backup: BackupOptions;
  /** Called when the index is current, which is the time to start embedding. Returning `false` skips the backup. */
  onIndexed?(refreshed: RefreshResult): unknown;
  onBackedUp?(backedUp: BackupSummary): unknown;
}>;

/** `verifyDelay` is the number of milliseconds after which a thorough pass is due, if one is needed. */
export type SyncResult = Readonly<{ refreshed: RefreshResult; backedUp: BackupSummary; verifyDelay?: number }>;

export async function syncOnce(index: Index, roots: readonly Root[], options: SyncOptions): Promise<SyncResult> {
  const { thorough, indexing, backup, onIndexed, onBackedUp } = options;
  const refreshed = await (thorough ? refreshAndVerify : refreshIndex)(index, roots, indexing);
  const scans = (await onIndexed?.(refreshed)) === false ? [] : refreshed.scans;
  const backedUp = await backUpSessions(index, scans, { check: thorough, ...backup });
  await onBackedUp?.(backedUp);
  const verifyDelay = thorough ? undefined : findVerifyDelay(index, roots);
  if (verifyDelay !== 0) return { refreshed, backedUp, verifyDelay };
  await verifyIndexAndVault(index, roots, backup.settings);
  return { refreshed, backedUp };
}

/** If the process is killed during the check, the next check is still due. */
export async function verifyIndexAndVault(index: Index, roots: readonly Root[], settings: VaultSettings) {
  writeFileSync(locateVerifyRecord(index), "unfinished", { mode: 0o600 });
  await syncOnce(index, roots, { thorough: true, backup: { settings } });
  writeFileSync(locateVerifyRecord(index), "");
}
