/**
 * SQLite has no checksums, and would answer from changed bytes. So the last connection to close notes the file's size and
 * time beside it, and a writer removes that note first: while it is there, any difference is the work of something else.
 */
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";

const sealPath = (index: string) => `${index}.seal`;

/** Which file it is, and on a second line its state. */
function stampOf(index: string): string {
  const stats = statSync(index, { throwIfNoEntry: false });
  return `${stats?.ino}:${stats?.birthtimeMs}\n${stats?.size}:${stats?.mtimeMs}\n`;
}

function sealOf(index: string): string {
  try {
    return readFileSync(sealPath(index), "utf8");
  } catch {
    return "";
  }
}

/** A seal that is unfinished, or that of an earlier file at this path, says nothing. */
function differs(seal: string, stamp: string): boolean {
  const [file, , end] = seal.split("\n");
  return end === "" && stamp.startsWith(`${file}\n`) && seal !== stamp;
}

export function isSealBroken(index: string): boolean {
  const seal = sealOf(index);
  // The second look tells a writer that has begun meanwhile.
  return differs(seal, stampOf(index)) && sealOf(index) === seal;
}

export function removeSeal(index: string): void {
  if (existsSync(sealPath(index))) rmSync(sealPath(index), { force: true });
}

/** Does nothing while another connection is open, which the log shows. */
export function sealIfClosed(index: string): void {
  const inUse = () => existsSync(`${index}-wal`);
  const [stamp, seal] = [stampOf(index), sealOf(index)];
  if (inUse() || seal === stamp || differs(seal, stamp)) return;
  try {
    writeFileSync(sealPath(index), stamp, { mode: 0o600 });
    if (inUse() || stampOf(index) !== stamp) removeSeal(index);
  } catch {
    // An index without a seal works all the same.
  }
}
