/** A lock on a file or folder of ours. It is SQLite's lock on an empty file beside it, which the system releases if the holder dies. */

import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isBusy, isCorrupt, openPrivately } from "./sqlite.ts";

const RETRY_MS = 25;

/** Returns a function that releases the lock, or null if another process holds it. */
export function takeLock(subject: string): (() => void) | null {
  const path = `${subject}.lock`;
  const file = openPrivately(path, 0);
  try {
    file.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return () => file.close();
  } catch (error) {
    file.close();
    if (isCorrupt(error)) rmSync(path, { force: true });
    else if (!isBusy(error)) throw error;
    return null;
  }
}

/** Runs `work` only if the lock is free now. */
export function tryLock(subject: string, work: () => void): void {
  const release = takeLock(subject);
  try {
    if (release) work();
  } finally {
    release?.();
  }
}

/** `onWait` is called repeatedly while another process holds the lock. */
export async function withLock<T>(subject: string, work: () => Promise<T> | T, onWait?: () => void): Promise<T> {
  for (;;) {
    const release = takeLock(subject);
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
