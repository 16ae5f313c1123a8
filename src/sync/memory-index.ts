/** When the index cannot be saved anywhere, a command updates a copy in memory, so that its answer is still current. */
import { existsSync, statSync } from "node:fs";
import { openReadOnly } from "../agents/shared/database.ts";
import { reasonOf } from "../model/user-error.ts";
import { isSealBroken } from "../store/clean-shutdown.ts";
import { Index, MAX_IN_MEMORY_BYTES } from "../store/database.ts";
import { findWriteFault } from "../store/location.ts";
import { explained, UnsavedIndex } from "./recovery.ts";

function copySavedIndex(path: string, uri: string): void {
  try {
    if (isSealBroken(path)) return;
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

/** Throws `fault` again unless it is the index's storage that failed, and the index may fit in memory. */
export async function withStandIn<T>(
  path: string,
  fault: unknown,
  note: (text: string) => void,
  work: (index: Index) => Promise<T>,
): Promise<T> {
  if (!(fault instanceof UnsavedIndex) || (existsSync(path) && statSync(path).size > MAX_IN_MEMORY_BYTES)) throw fault;
  if (!findWriteFault(path)?.isSandbox)
    note(`Cannot save the index at ${path} (${reasonOf(fault.cause)}); every start will be slower.`);
  const index = new Index(path, { inMemory: true, fill: (uri) => copySavedIndex(path, uri) });
  try {
    return await work(index);
  } catch (error) {
    throw explained(error, path);
  } finally {
    index.close();
  }
}
