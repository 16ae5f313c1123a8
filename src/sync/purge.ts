/** Removes sessions from the index so that none of their bytes remain in any of its files. */

import { accessSync, constants, renameSync, rmSync, truncateSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Root } from "../agents/roots.ts";
import type { Host } from "../config/host.ts";
import { groupBy } from "../model/group-by.ts";
import { describeError, getErrorCode, UserError } from "../model/user-error.ts";
import { withLock } from "../runtime/lock.ts";
import { createPrivately, openDatabase } from "../runtime/sqlite.ts";
import { Index } from "../store/database.ts";
import { listSummarized, removeSummaries } from "../store/links.ts";
import { removeListings } from "../store/listings.ts";
import { removeIndex } from "../store/location.ts";
import { toAgentRootPath } from "../store/prompt-logs.ts";
import { compactBloomFilters } from "../store/segments.ts";
import { readKnownSources, removeSource, removeUnfinished } from "../store/sources.ts";
import { compactWords } from "../store/word-documents.ts";
import type { ForgottenSession } from "../vault/forgotten.ts";
import { listFolderNames } from "../vault/paths.ts";
import { removeOldScratch } from "./scratch.ts";

const READER_WAIT_MS = 10_000;

/** The indexes of every version, and a crash's log, may hold the text. */
const listIndexFiles = (folder: string) =>
  listFolderNames(folder).filter((name) => /^index-\w+\.db(-wal|-shm|\.seal|\.seen-.*)?$|\.log$/.test(name));

/** Windows refuses to remove a file that another process has open, but lets it be emptied. */
function removeOrEmpty(path: string): void {
  try {
    rmSync(path, { force: true });
  } catch (error) {
    if (!["EBUSY", "EPERM"].includes(getErrorCode(error) ?? "")) throw error;
    // The shared memory file is mapped, and holds no text.
    if (!path.endsWith("-shm")) truncateSync(path);
  }
}

export function removeIndexFiles(folder: string, spared: readonly string[] = []): void {
  for (const name of listIndexFiles(folder)) if (!spared.includes(name)) removeOrEmpty(join(folder, name));
}

export function checkPurgeable(folder: string): void {
  try {
    if (listIndexFiles(folder).length > 0) accessSync(folder, constants.W_OK);
  } catch (error) {
    throw new UserError(`Nothing was forgotten: the index in ${folder} cannot be changed (${describeError(error)}).`);
  }
}

/** The agent's roots that are not in `current` may be former locations of these sessions, so they are removed entirely. */
type Removal = Readonly<{ forgotten: readonly ForgottenSession[]; current: readonly Root[] }>;

function removeSessions(index: Index, { forgotten, current }: Removal): void {
  index.write(() => {
    removeUnfinished(index);
    const titledFromRemoved = new Set<number>();
    for (const [agent, entries] of groupBy(forgotten, (entry) => entry.agent))
      for (const path of index.queryColumn<string>("SELECT path FROM roots WHERE agent = ?", agent)) {
        const own = toAgentRootPath(path);
        const isCurrent = current.some((root) => root.agent === agent && root.path === own);
        // A prompt log's sources have their session's id as key, and a copy of the log can lie in any root.
        const keys = new Set(entries.flatMap(({ root, key, id }) => (own !== path ? id : root === path ? key : [])));
        for (const [key, { id }] of readKnownSources(index, { agent, path }))
          if (!isCurrent || keys.has(key)) {
            for (const row of listSummarized(index, id)) titledFromRemoved.add(row);
            removeSummaries(index, id);
            removeSource(index, id);
          }
      }
    // The next sync reads these again, and gives them titles of their own.
    for (const row of titledFromRemoved) removeSource(index, row);
    removeListings(index);
    compactBloomFilters(index);
    compactWords(index);
  });
}

/** Writes the remaining rows to a new file. It does not wait for readers, which find the index replaced. */
function replaceIndex(path: string, remove: (index: Index) => void): void {
  const fresh = `${path}.new`;
  const index = new Index(path);
  try {
    remove(index);
    removeIndex(fresh);
    createPrivately(fresh);
    index.run("VACUUM INTO ?", fresh);
    openDatabase(fresh, {}).exec("PRAGMA journal_mode = WAL").close();
  } catch {
    // With no room for a second file, the index is simply built again.
    removeIndex(fresh);
    createPrivately(fresh);
  } finally {
    index.close();
  }
  removeIndexFiles(dirname(path));
  renameSync(fresh, path);
}

/** Rewrites every page and empties the log. Returns false if a reader held its snapshot for too long to allow that. */
function purgeInPlace(path: string, remove: (index: Index) => void): boolean {
  let isPurged = true;
  let spared = ["", "-wal", "-shm"].map((ending) => basename(path) + ending);
  const index = new Index(path);
  try {
    remove(index);
    // VACUUM makes a temporary copy of what is left, which can be too large for memory.
    index.run("PRAGMA temp_store = FILE");
    index.run("VACUUM");
    index.queryValue(`PRAGMA busy_timeout = ${READER_WAIT_MS}`);
    isPurged = index.queryValue("PRAGMA wal_checkpoint(TRUNCATE)") === 0;
  } catch {
    // With no room for the copy, the index is simply built again.
    spared = [];
  } finally {
    index.close();
  }
  removeIndexFiles(dirname(path), spared);
  return isPurged;
}

/**
 * Deleted rows linger in free pages and in the log, so the index is written anew. Windows cannot replace a file that
 * another process has open. Returns false if text remains until such a process ends.
 */
export function purgeIndex(path: string, host: Host, removal: Removal): Promise<boolean> {
  const remove = (index: Index) => removeSessions(index, removal);
  return withLock(path, () => {
    removeOldScratch(path);
    if (host.platform === "win32") return purgeInPlace(path, remove);
    replaceIndex(path, remove);
    return true;
  });
}
