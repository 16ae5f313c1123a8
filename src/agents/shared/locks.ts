import { readFileSync, statSync } from "node:fs";
import { runLsof } from "./process-table.ts";

type LockedFile = Readonly<{ path: string; pid: number | null }>;

/** A process that only waits for a lock has `->` after the line's number, and so does not match. */
const HELD = /^\d+: +\w+ +\w+ +\w+ +(-?\d+) +\w+:\w+:(\d+) /gm;

/** Process ids by inode. The device is left out: on btrfs and overlayfs it is not the one that `stat` gives. */
function readLockTable(table: string): Map<string, number> | undefined {
  try {
    return new Map(
      Array.from(readFileSync(table, "utf8").matchAll(HELD), ([, pid, inode]) => [`${inode}`, Number(pid)]),
    );
  } catch {
    return undefined;
  }
}

/** Process ids by inode. `lsof` on macOS does not report locks, but a holder has the file open. */
function findOpeners(paths: readonly string[]): Map<string, number> | undefined {
  const output = runLsof(["-F", "pi", "--", ...paths]);
  if (output === undefined) return undefined;
  const pids = new Map<string, number>();
  let pid = 0;
  for (const line of output.split("\n")) {
    if (line.startsWith("p")) pid = Number(line.slice(1));
    if (line.startsWith("i") && !pids.has(line.slice(1))) pids.set(line.slice(1), pid);
  }
  return pids;
}

function readInode(path: string): string {
  try {
    return String(statSync(path, { bigint: true }).ino);
  } catch {
    return "";
  }
}

/**
 * Finds which of these lock files a process holds. It never tries to take a lock, which could block the real owner.
 * Only Linux has a lock table. Without it or `lsof`, as on Windows, or if processes are `hidden`, every existing lock
 * file counts as held.
 */
export function findLockedFiles(
  paths: readonly string[],
  { hidden = false, table = "/proc/locks" } = {},
): LockedFile[] {
  if (paths.length === 0) return [];
  const pids = hidden ? undefined : (readLockTable(table) ?? findOpeners(paths));
  return paths.flatMap((path): LockedFile | never[] => {
    if (!pids) return { path, pid: null };
    const pid = pids.get(readInode(path));
    return pid === undefined ? [] : { path, pid: pid > 0 ? pid : null };
  });
}
