import { readFileSync, statSync } from "node:fs";

export type HeldFile = Readonly<{ path: string; pid: number | null }>;

/** A process that only waits for a lock has `->` after the line's number, and so does not match. */
const HELD = /^\d+: +\w+ +\w+ +\w+ +(-?\d+) +\w+:\w+:(\d+) /gm;

/** Process ids by inode. The device is left out: on btrfs and overlayfs it is not the one that `stat` gives. */
function holders(table: string): Map<string, number> | undefined {
  try {
    return new Map(
      Array.from(readFileSync(table, "utf8").matchAll(HELD), ([, pid, inode]) => [`${inode}`, Number(pid)]),
    );
  } catch {
    return undefined;
  }
}

function inodeOf(path: string): string {
  try {
    return String(statSync(path, { bigint: true }).ino);
  } catch {
    return "";
  }
}

/**
 * Which of these lock files a process holds. It never tries a lock, which could turn the rightful owner away.
 * Only Linux has the table; elsewhere a lock file counts as held for as long as it exists.
 */
export function heldFiles(paths: readonly string[], table = "/proc/locks"): HeldFile[] {
  if (paths.length === 0) return [];
  const pids = holders(table);
  return paths.flatMap((path): HeldFile | never[] => {
    if (!pids) return { path, pid: null };
    const pid = pids.get(inodeOf(path));
    return pid === undefined ? [] : { path, pid: pid > 0 ? pid : null };
  });
}
