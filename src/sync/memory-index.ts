/** When the index cannot be saved anywhere, a command updates a copy in memory, so that its answer is still current. */
import { existsSync, statSync } from "node:fs";
import { openReadOnly } from "../agents/shared/database.ts";
import { wasChangedExternally } from "../store/clean-shutdown.ts";
import { Index, MAX_IN_MEMORY_BYTES } from "../store/database.ts";

function copySavedIndex(path: string, uri: string): void {
  try {
    if (wasChangedExternally(path)) return;
    const saved = openReadOnly(path);
    try {
      if (saved.pragma("user_version", { simple: true }) === 1) saved.exec("COMMIT").prepare("VACUUM INTO ?").run(uri);
    } finally {
      saved.close();
    }
  } catch {
    // Without a saved index that can be read, every session is read again.
  }
}

export const fitsInMemory = (path: string) => !existsSync(path) || statSync(path).size <= MAX_IN_MEMORY_BYTES;

export const openMemoryIndex = (path: string) =>
  new Index(path, { inMemory: true, fill: (uri) => copySavedIndex(path, uri) });
