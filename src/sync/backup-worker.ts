/** The detached process that brings the vault up to date, and then ends. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { rootsOf } from "../agents/roots.ts";
import { vaultFolder } from "../config/context.ts";
import { currentHost } from "../config/host.ts";
import { loadSettings } from "../config/settings.ts";
import { lowerProcessPriority } from "../runtime/priority.ts";
import type { Index } from "../store/database.ts";
import { countSources, takeBackupLock } from "./backup-schedule.ts";
import { withIndex } from "./recovery.ts";
import { syncOnce } from "./sync-once.ts";

/** A process that is stuck would hold the lock for ever. Being killed is safe, and the next backup goes on from there. */
const LONGEST_MS = 60 * 60_000;
const MAX_PASSES = 3;

/**
 * Kills the process when its time is up, or when the index or the vault has been removed, so that it writes nothing
 * more there. On a thread, the timers fire even while the main one is busy or stuck in a read.
 */
const WATCHDOG = `
  const { existsSync } = process.getBuiltinModule("node:fs");
  const { needed, watched } = process.getBuiltinModule("node:worker_threads").workerData;
  const kill = () => process.kill(process.pid, "SIGKILL");
  const seen = new Set(needed);
  setTimeout(kill, ${LONGEST_MS});
  setInterval(() => watched.forEach((path) => (existsSync(path) ? seen.add(path) : seen.has(path) && kill())), 10);
`;

async function backUp(indexPath: string): Promise<void> {
  const release = existsSync(indexPath) && takeBackupLock(indexPath);
  if (!release) return;
  const host = currentHost();
  const settings = await loadSettings(host);
  const watched = [indexPath, host.home, join(vaultFolder({ host, settings }), "vault.json")];
  const needed = watched.filter((path) => path === indexPath || existsSync(path));
  new Worker(WATCHDOG, { eval: true, workerData: { needed, watched } }).unref();
  // Each step would make its folders again, and the watchdog can be a moment late.
  const isStopped = () => !needed.every((path) => existsSync(path));
  const copyAll = async (index: Index) => {
    // No second process starts while this one runs, so it also copies the sessions that began meanwhile.
    for (let pass = 0, sources = -1, hasNew = true; hasNew && pass < MAX_PASSES && !isStopped(); pass++) {
      await syncOnce(index, rootsOf(host, settings), {
        thorough: true,
        backup: { settings: settings.vault, check: pass === 0, shouldPause: isStopped },
        onIndexed({ surveys }) {
          [hasNew, sources] = [countSources(surveys) !== sources, countSources(surveys)];
          return hasNew && !isStopped();
        },
      });
    }
  };
  // After a failure, the index would be made anew.
  const rethrowUnlessStopped = (error: unknown) => (isStopped() ? undefined : Promise.reject(error));
  if (!isStopped()) await withIndex(indexPath, (index) => copyAll(index).catch(rethrowUnlessStopped)).finally(release);
}

lowerProcessPriority();
// There is nobody to tell of a failure. ah vault status counts what is uncopied, and ah sync gives the reason.
void backUp(process.argv[2] ?? "").finally(() => process.exit());
