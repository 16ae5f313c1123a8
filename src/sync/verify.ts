/** Finishes the check that an append to a huge file leaves out: that nothing in its middle was edited. */
import { statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Root } from "../agents/roots.ts";
import { withLock } from "../runtime/lock.ts";
import type { Index } from "../store/database.ts";
import { invalidateSource, listUnverified, markVerified, readProgress } from "../store/sources.ts";
import { type AppendCheckpoint, matchesChecksum } from "./append-check.ts";
import { type RefreshOptions, type RefreshResult, refreshIndex } from "./refresh.ts";

/** The pause between two checks grows with the bytes to read, so that they take about 1% of the time. */
const BYTES_PER_PAUSE_MS = 5000;
const LONGEST_PAUSE_MS = 5 * 60_000;

function isEdited(path: string, checkpoint: AppendCheckpoint): boolean {
  try {
    return !matchesChecksum(path, checkpoint);
  } catch {
    // Reading the source again reports why it cannot be read.
    return true;
  }
}

/** Returns true if the source must be read again. The file is read outside the lock, so that no command waits for it. */
async function verifySource(index: Index, source: number, path: string): Promise<boolean> {
  const saved = readProgress(index, source);
  if (saved === undefined) return false;
  const { checkpoint }: { checkpoint: AppendCheckpoint } = JSON.parse(saved);
  const edited = isEdited(path, checkpoint);
  const record = () =>
    index.write(() => {
      if (edited) invalidateSource(index, source);
      else if (readProgress(index, source) === saved) markVerified(index, source);
    });
  await (index.inMemory ? record() : withLock(index.path, record));
  return edited;
}

/** Works like `refreshIndex`, but notices every edit, however large the file. */
export async function refreshAndVerify(
  index: Index,
  roots: readonly Root[],
  options: RefreshOptions = {},
): Promise<RefreshResult> {
  const first = await refreshIndex(index, roots, options);
  let edited = false;
  for (const [source, path] of roots.flatMap((root) => listUnverified(index, root)))
    if (await verifySource(index, source, path)) edited = true;
  if (!edited) return first;
  const second = await refreshIndex(index, roots, { ...options, full: false });
  return { ...second, read: Math.max(first.read, second.read), removed: first.removed + second.removed };
}

/** The file's modification time is that of the last check. The file is empty once the vault has been checked too. */
const locateRecord = (index: Index) => join(dirname(index.path), "verified");

function measureFile(path: string): number {
  try {
    return statSync(path).size;
  } catch {
    // The check itself finds out that the file is gone or cannot be read.
    return 0;
  }
}

/** How many milliseconds remain until the next check in the background, or `undefined` if none is needed. */
export function findVerifyDelay(index: Index, roots: readonly Root[]): number | undefined {
  if (index.inMemory) return undefined;
  const paths = roots.flatMap((root) => listUnverified(index, root)).map(([, path]) => path);
  const last = statSync(locateRecord(index), { throwIfNoEntry: false });
  if (paths.length === 0 && !last?.size) return undefined;
  const bytes = paths.reduce((sum, path) => sum + measureFile(path), 0);
  const pause = Math.min(LONGEST_PAUSE_MS, bytes / BYTES_PER_PAUSE_MS);
  return last ? Math.max(0, pause - Math.abs(Date.now() - last.mtimeMs)) : 0;
}

/** Records a check of the index and the vault. If the process is killed during `check`, the next check is still due. */
export async function withVerifyRecord(index: Index, check: () => Promise<unknown>): Promise<void> {
  writeFileSync(locateRecord(index), "unfinished", { mode: 0o600 });
  await check();
  writeFileSync(locateRecord(index), "");
}
