/** When the disk has no room for the index, a command builds one in memory, so that its answer is still current. */
import { existsSync, statSync } from "node:fs";
import { reasonOf } from "../model/user-error.ts";
import { Index, MAX_IN_MEMORY_BYTES } from "../store/database.ts";
import { explained, UnsavedIndex } from "./recovery.ts";

/** Throws `fault` again unless it is the index's storage that failed, and the index may fit in memory. */
export async function withStandIn<T>(
  path: string,
  fault: unknown,
  note: (text: string) => void,
  work: (index: Index) => Promise<T>,
): Promise<T> {
  if (!(fault instanceof UnsavedIndex) || (existsSync(path) && statSync(path).size > MAX_IN_MEMORY_BYTES)) throw fault;
  note(`Cannot save the index at ${path} (${reasonOf(fault.cause)}); every start will be slower.`);
  const index = new Index(path, { inMemory: true });
  try {
    return await work(index);
  } catch (error) {
    throw explained(error, path);
  } finally {
    index.close();
  }
}
