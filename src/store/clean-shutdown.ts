/**
 * SQLite has no checksums and would not notice changed bytes. So the last connection to close writes the file's size
 * and time to a marker, which a writer removes first. A mismatch with the marker means an outside change.
 */
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";

const sealPath = (index: string) => `${index}.seal`;

/** The file's identity, and on a second line its size and time. */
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

/** A marker that is incomplete, or belongs to an earlier file at this path, is ignored. */
function differs(seal: string, stamp: string): boolean {
  const [file, , end] = seal.split("\n");
  return end === "" && stamp.startsWith(`${file}\n`) && seal !== stamp;
}

export function isSealBroken(index: string): boolean {
  const seal = sealOf(index);
  // Reading the marker again detects a writer that started meanwhile.
  return differs(seal, stampOf(index)) && sealOf(index) === seal;
}

export function removeSeal(index: string): void {
  if (existsSync(sealPath(index))) rmSync(sealPath(index), { force: true });
}

/** Does nothing while another connection is open, as shown by the write-ahead log. */
export function sealIfClosed(index: string): void {
  const inUse = () => existsSync(`${index}-wal`);
  const [stamp, seal] = [stampOf(index), sealOf(index)];
  if (inUse() || seal === stamp || differs(seal, stamp)) return;
  try {
    writeFileSync(sealPath(index), stamp, { mode: 0o600 });
    if (inUse() || stampOf(index) !== stamp) removeSeal(index);
  } catch {
    // The index also works without a marker.
  }
}
