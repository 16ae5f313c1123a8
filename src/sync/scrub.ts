/** Takes sessions out of the index so that no byte of them stays in any file of it. */
import { renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Root } from "../agents/roots.ts";
import { withLock } from "../config/lock.ts";
import { createPrivately, openDatabase } from "../config/sqlite.ts";
import { Index } from "../store/database.ts";
import { removeIndex } from "../store/location.ts";
import { compactSignatures } from "../store/segments.ts";
import { knownSources, removeSource, removeUnfinished } from "../store/sources.ts";
import { namesIn } from "../vault/shelf.ts";
import { removeOldScratch } from "./scratch.ts";

/**
 * Deleted rows linger in free pages and in the log, which a reader can hold on to. So what is left is written to a new
 * file, and other processes find the index replaced, as after a rebuild.
 */
export function scrubIndex(path: string, root: Root, keys: readonly string[]): Promise<void> {
  return withLock(path, () => {
    const fresh = `${path}.new`;
    const index = new Index(path);
    try {
      index.write(() => {
        removeUnfinished(index);
        for (const [key, { id }] of knownSources(index, root)) if (keys.includes(key)) removeSource(index, id);
        index.run("DELETE FROM listings");
        compactSignatures(index);
      });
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
    // The indexes of other versions, and a crash's log, may hold the text too.
    const folder = dirname(path);
    for (const name of namesIn(folder))
      if (/^index-\w+\.db(-wal|-shm|\.seal)?$|\.log$/.test(name)) rmSync(join(folder, name), { force: true });
    renameSync(fresh, path);
    removeOldScratch(path);
  });
}
