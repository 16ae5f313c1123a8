/** Starts the sync worker in the background, to back up what a command has not. */
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Context, getVaultFolder } from "../config/context.ts";
import { attempt } from "../model/attempt.ts";
import { Child } from "../runtime/child-process.ts";
import { takeLock } from "../runtime/lock.ts";
import type { Index } from "../store/database.ts";
import { listUnverified } from "../store/sources.ts";
import { formatFirstRunNotice } from "../vault/folder.ts";
import { getSessionsFolder } from "../vault/paths.ts";
import { mayNeedBackup } from "./backup.ts";
import type { UnchangedRoot } from "./scan-cache.ts";

/** A live session grows between any two commands, so growth alone starts a backup at most this often. */
const INTERVAL_MS = 5 * 60_000;

export const takeBackupLock = (indexPath: string) => takeLock(join(dirname(indexPath), "backup"));

export const countSources = (roots: readonly UnchangedRoot[]) =>
  roots.reduce((sum, { sourceChecksum }) => sum + sourceChecksum[0], 0);

/** The file's modification time is that of the last start, and its text is the number of sources at that time. */
function wasStartedRecently(record: string, sources: number): boolean {
  const age = Date.now() - statSync(record).mtimeMs;
  return Math.abs(age) < INTERVAL_MS && readFileSync(record, "utf8") === String(sources);
}

/** Returns false if a backup is already running. */
function spawnWorker(indexPath: string, record: string, sources: number): boolean {
  const release = takeBackupLock(indexPath);
  if (!release) return false;
  release();
  writeFileSync(record, String(sources), { mode: 0o600 });
  new Child(["sync-worker", "backup", indexPath]).keepParentAlive(false);
  return true;
}

/**
 * Returns a function that starts a backup, if one is due. If it is never called, the backup starts when this process
 * exits, as it does at once on a closed pipe.
 */
export function scheduleBackup(
  context: Context,
  index: Index,
  roots: readonly UnchangedRoot[],
  note: (text: string) => void,
): (() => void) | undefined {
  if (!context.settings.vault.enabled || context.host.env.AH_BACKGROUND_BACKUP === "0") return undefined;
  const [record, sources] = [join(dirname(index.path), "backup-started"), countSources(roots)];
  const hasWork = (each: UnchangedRoot) =>
    mayNeedBackup(index, each, Infinity) || listUnverified(index, each.root).length > 0;
  if (attempt(() => wasStartedRecently(record, sources)) || !roots.some(hasWork)) return undefined;
  const start = () => {
    process.off("exit", start);
    const vault = getVaultFolder(context);
    const isFirst = !existsSync(record) && !existsSync(getSessionsFolder(vault));
    // If the cache is full or gone, the command has still done its own work, and the next one tries again.
    if (attempt(() => spawnWorker(index.path, record, sources)) && isFirst) note(`${formatFirstRunNotice(vault)}.`);
  };
  process.once("exit", start);
  return start;
}
