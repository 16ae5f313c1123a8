/** Copies an index that cannot be written, so that only the sessions that changed since must be read. */
import { chmodSync, constants, copyFileSync, existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { wasChangedExternally } from "./clean-shutdown.ts";

const MAX_TRIES = 3;

function readStamp(index: string): string {
  const { ino, size, mtimeMs } = statSync(index);
  return `${ino}:${size}:${mtimeMs}`;
}

function copyPrivately(from: string, to: string): void {
  copyFileSync(from, to, constants.COPYFILE_FICLONE);
  chmodSync(to, 0o600);
}

/**
 * No lock can be taken in a read-only folder. A writer only appends to the log, where SQLite ignores an unfinished
 * transaction, until a checkpoint changes the main file. So the copy is consistent if the main file stayed the same.
 */
function copyDatabase(from: string, to: string): boolean {
  const before = readStamp(from);
  copyPrivately(from, to);
  rmSync(`${to}-wal`, { force: true });
  if (existsSync(`${from}-wal`)) copyPrivately(`${from}-wal`, `${to}-wal`);
  return readStamp(from) === before;
}

function copyScanCaches(from: string, to: string): void {
  const name = basename(from);
  const endings = readdirSync(dirname(from)).flatMap((each) => (each.startsWith(name) ? each.slice(name.length) : []));
  for (const ending of endings) if (/^\.seen-\w+$/.test(ending)) copyPrivately(from + ending, to + ending);
}

/** Returns whether it made a copy. If not, it leaves no database behind. */
export function copyIndex(from: string, to: string): boolean {
  for (let tries = 0; tries < MAX_TRIES && existsSync(from) && !wasChangedExternally(from); tries++) {
    try {
      if (!copyDatabase(from, to)) continue;
      copyScanCaches(from, to);
      return true;
    } catch {
      // A file cannot be read or has just been removed, or the temporary folder is full.
    }
  }
  for (const ending of ["-wal", ""]) rmSync(to + ending, { force: true });
  return false;
}
