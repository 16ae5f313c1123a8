/**
 * SQLite has no checksums and would not notice changed bytes. So the last connection to close writes the file's size
 * and time to a marker, which a writer removes first. A mismatch with the marker means an outside change.
 */
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { attempt } from "../model/attempt.ts";

const getMarkerPath = (index: string) => `${index}.seal`;

/** The file's identity, and on a second line its size and time. */
function getIndexStamp(index: string): string {
  const stats = statSync(index, { throwIfNoEntry: false });
  return `${stats?.ino}:${stats?.birthtimeMs}\n${stats?.size}:${stats?.mtimeMs}\n`;
}

const readMarker = (index: string) => attempt(() => readFileSync(getMarkerPath(index), "utf8")) ?? "";

/** A marker that is incomplete, or belongs to an earlier file at this path, is ignored. */
function isMismatch(marker: string, stamp: string): boolean {
  const [file, , end] = marker.split("\n");
  return end === "" && stamp.startsWith(`${file}\n`) && marker !== stamp;
}

export function wasChangedExternally(index: string): boolean {
  const marker = readMarker(index);
  // Reading the marker again detects a writer that started meanwhile.
  return isMismatch(marker, getIndexStamp(index)) && readMarker(index) === marker;
}

export function removeShutdownMarker(index: string): void {
  if (existsSync(getMarkerPath(index))) rmSync(getMarkerPath(index), { force: true });
}

/** Does nothing while another connection is open, as shown by the write-ahead log. */
export function writeShutdownMarker(index: string): void {
  const isInUse = () => existsSync(`${index}-wal`);
  const [stamp, marker] = [getIndexStamp(index), readMarker(index)];
  if (isInUse() || marker === stamp || isMismatch(marker, stamp)) return;
  // The index also works without a marker.
  attempt(() => {
    writeFileSync(getMarkerPath(index), stamp, { mode: 0o600 });
    if (isInUse() || getIndexStamp(index) !== stamp) removeShutdownMarker(index);
  });
}
