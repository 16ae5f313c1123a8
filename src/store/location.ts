import { accessSync, constants, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { getCacheFolder, type Host } from "../config/host.ts";
import { findNearestExisting } from "../config/real-path.ts";
import { attempt } from "../model/attempt.ts";
import { describeError, getErrorCode, isSandboxRefusal } from "../model/user-error.ts";
import { createTemporaryFolder } from "../runtime/temporary.ts";
import { removeShutdownMarker } from "./clean-shutdown.ts";
import { copyIndex } from "./index-copy.ts";

/** The build puts a checksum of the schema and the readers here, so that two versions never share a file. */
const VERSION = process.env.AH_BUILD_INDEX_VERSION ?? "source";
const UNUSED_FOR_MS = 7 * 86_400_000;

export type WriteFailure = Readonly<{ message: string; isSandbox: boolean }>;
/** `fault` is why the cache folder is not used. `notice` repeats it if every command should report it. */
export type IndexLocation = Readonly<{ path: string; notice: string | null; fault: WriteFailure | null }>;

/** A missing file counts as writable. */
function checkWritable(file: string): void {
  try {
    accessSync(file, constants.R_OK | constants.W_OK);
  } catch (error) {
    if (getErrorCode(error) !== "ENOENT") throw error;
  }
}

const NAME = `index-${VERSION}.db`;

/** Returns the path without creating anything, for read-only callers. */
export const getDefaultIndexPath = (host: Host) => join(getCacheFolder(host), NAME);

/** Returns why the index at this path cannot be written, or null if it can. */
export function findWriteFailure(path: string): WriteFailure | null {
  const folder = dirname(path);
  try {
    // A recursive `mkdir` reports a read-only disk as ENOENT, so the folder that it would write in is checked first.
    accessSync(findNearestExisting(folder), constants.W_OK);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // A run as root can leave files that belong to root.
    for (const ending of ["", "-wal", "-shm", ".lock"]) checkWritable(path + ending);
    return null;
  } catch (error) {
    const message = `Cannot save the index in ${folder} (${describeError(error)}); every start will be slower`;
    return { message, isSandbox: isSandboxRefusal(error) };
  }
}

let temporary: Readonly<{ path: string; isCopy: boolean }> | undefined;

function createTemporaryIndex(usual: string): typeof temporary {
  const path = join(createTemporaryFolder("ah-index-").path, NAME);
  return { path, isCopy: copyIndex(usual, path) };
}

/** Where the index is. If the cache cannot be written, a copy lives in a temporary folder until this process ends. */
export function locateIndex(host: Host): IndexLocation {
  const usual = getDefaultIndexPath(host);
  const fault = findWriteFailure(usual);
  if (!fault) return { path: usual, notice: null, fault };
  // If this fails too, opening the index in the cache folder reports the cause.
  temporary ??= attempt(() => createTemporaryIndex(usual));
  if (!temporary) return { path: usual, notice: null, fault };
  // A copy costs little, and nobody inside a sandbox can fix the cause.
  return { path: temporary.path, notice: temporary.isCopy || fault.isSandbox ? null : fault.message, fault };
}

export const getScanCachePath = (index: string, root: number) => `${index}.seen-${root.toString(36)}`;

export function removeIndex(path: string): void {
  for (const ending of ["-wal", "-shm", ""]) rmSync(path + ending, { force: true });
  removeShutdownMarker(path);
}

/**
 * Removes the indexes of other versions after a week without writes. Scan caches of that age are also removed, since
 * their root may be gone. One that is still needed is written again.
 */
export function removeOldIndexes(current: string, now: number): void {
  const folder = dirname(current);
  const names = readdirSync(folder);
  const isOld = (path: string) => now - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) >= UNUSED_FOR_MS;
  for (const name of names) {
    const path = join(folder, name);
    if (name.includes(".db.seen-") && isOld(path)) rmSync(path, { force: true });
    if (!/^index-\w+\.db$/.test(name) || name === basename(current) || !isOld(path) || !isOld(`${path}-wal`)) continue;
    removeIndex(path);
    for (const other of names) if (other.startsWith(`${name}.`)) rmSync(join(folder, other), { force: true });
  }
}
