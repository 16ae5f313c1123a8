import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isBusy, isDamage, openPrivately } from "../store/database.ts";

const RETRY_MS = 25;

/** Null if another holds it. It is SQLite's lock on an empty file, which the system releases if the holder dies. */
function tryLock(path: string): (() => void) | null {
  const file = openPrivately(path, 0);
  try {
    file.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return () => file.close();
  } catch (error) {
    file.close();
    if (isDamage(error)) rmSync(path, { force: true });
    else if (!isBusy(error)) throw error;
    return null;
  }
}

/** Runs `work` as the only writer of an index. `onWait` is called again and again while another is writing. */
export async function asWriter<T>(indexPath: string, work: () => Promise<T> | T, onWait?: () => void): Promise<T> {
  for (;;) {
    const release = tryLock(`${indexPath}.lock`);
    if (release) {
      try {
        return await work();
      } finally {
        release();
      }
    }
    onWait?.();
    await sleep(RETRY_MS);
  }
}
