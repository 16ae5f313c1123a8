import { accessSync, constants, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { cacheFolder, type Host } from "../config/host.ts";
import { temporaryFolder } from "../config/temporary.ts";
import { errorCode, reasonOf } from "../model/user-error.ts";
import { removeSeal } from "./seal.ts";

/** The build puts a digest of the schema and the readers here, so that two versions never share a file. */
const VERSION = process.env.AH_BUILD_INDEX_VERSION ?? "source";
const UNUSED_FOR_MS = 7 * 86_400_000;

export type IndexLocation = Readonly<{ path: string; notice: string | null }>;

/** A file that is not there can be made. */
function checkWritable(file: string): void {
  try {
    accessSync(file, constants.R_OK | constants.W_OK);
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw error;
  }
}

let spare: string | undefined;

function spareFolder(): string | undefined {
  try {
    spare ??= temporaryFolder("ah-index-").path;
    return spare;
  } catch {
    // Opening the index in the cache will name the cause.
    return undefined;
  }
}

const NAME = `index-${VERSION}.db`;

/** For a reader that makes nothing. */
export const usualIndexPath = (host: Host) => join(cacheFolder(host), NAME);

/** Where the index is. If the cache cannot be written, it lives in a temporary folder until this process ends. */
export function locateIndex(host: Host): IndexLocation {
  const folder = cacheFolder(host);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    // One run under sudo leaves files that belong to root.
    for (const file of ["", "-wal", "-shm", ".lock"].map((ending) => join(folder, NAME + ending))) checkWritable(file);
    return { path: join(folder, NAME), notice: null };
  } catch (error) {
    const temporary = spareFolder();
    if (!temporary) return { path: join(folder, NAME), notice: null };
    const notice = `Cannot save the index in ${folder} (${reasonOf(error)}); every start will be slower`;
    return { path: join(temporary, NAME), notice };
  }
}

export const inventoryPath = (index: string, root: number) => `${index}.seen-${root.toString(36)}`;

export function removeIndex(path: string): void {
  for (const ending of ["-wal", "-shm", ""]) rmSync(path + ending, { force: true });
  removeSeal(path);
}

/**
 * Removes the indexes of other versions once no program has written to them for a week. Inventories go then too, since
 * their root may be gone; one that is still wanted is written again.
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
