/**
 * The sync worker's `backup` mode, which a command leaves running to bring the vault up to date. Nobody hears of a
 * failure here: `ah vault status` counts what has no copy, and `ah sync` gives the reason.
 */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { listRoots } from "../agents/roots.ts";
import { getVaultFolder } from "../config/context.ts";
import { getCurrentHost } from "../config/host.ts";
import { loadSettings } from "../config/load-settings.ts";
import { startWatchdog } from "../runtime/parent-process.ts";
import { lowerProcessPriority } from "../runtime/priority.ts";
import type { Index } from "../store/database.ts";
import { countSources, takeBackupLock } from "./backup-schedule.ts";
import { withIndex } from "./open-index.ts";
import { syncOnce } from "./sync-once.ts";

/** A stuck process would hold the lock forever. Killing it is safe, because the next backup resumes the work. */
const LONGEST_MS = 60 * 60_000;
const MAX_PASSES = 3;

export async function runBackupMode(indexPath: string): Promise<void> {
  lowerProcessPriority();
  const release = existsSync(indexPath) && takeBackupLock(indexPath);
  if (!release) return;
  const host = getCurrentHost();
  const settings = await loadSettings(host);
  const watched = [indexPath, host.home, join(getVaultFolder({ host, settings }), "vault.json")];
  const needed = watched.filter((path) => path === indexPath || existsSync(path));
  // Once the index or the vault has been removed, nothing more may be written there.
  startWatchdog(LONGEST_MS, watched, needed);
  // Each step would create its folders again, and the watchdog can be slightly late.
  const isStopped = () => !needed.every((path) => existsSync(path));
  const copyAll = async (index: Index) => {
    // No second process starts while this one runs, so it also copies the sessions that began meanwhile.
    for (let pass = 0, sources = -1, hasNew = true; hasNew && pass < MAX_PASSES && !isStopped(); pass++) {
      await syncOnce(index, listRoots(host, settings), {
        thorough: true,
        backup: { settings: settings.vault, check: pass === 0, shouldPause: isStopped },
        onIndexed({ scans }) {
          [hasNew, sources] = [countSources(scans) !== sources, countSources(scans)];
          return hasNew && !isStopped();
        },
      });
    }
  };
  // Rethrowing would rebuild the index that was just removed.
  const rethrowUnlessStopped = (error: unknown) => (isStopped() ? undefined : Promise.reject(error));
  if (!isStopped()) await withIndex(indexPath, (index) => copyAll(index).catch(rethrowUnlessStopped)).finally(release);
}
