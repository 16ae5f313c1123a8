/** Finishes the check that an append to a huge file leaves out: that nothing in its middle was edited. */
import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Root } from "../agents/roots.ts";
import { attempt } from "../model/attempt.ts";
import { withLock } from "../runtime/lock.ts";
import type { Index } from "../store/database.ts";
import { invalidateSource, listUnverified, markVerified, readProgress } from "../store/sources.ts";
import { type AppendCheckpoint, matchesChecksum } from "./append-check.ts";
import { type RefreshOptions, type RefreshResult, refreshIndex } from "./refresh.ts";

/** The pause between two checks grows with the bytes to read, so that they take about 1% of the time. */
const BYTES_PER_PAUSE_MS = 5000;
const LONGEST_PAUSE_MS = 5 * 60_000;

/** Returns true if the source must be read again. The file is read outside the lock, so that no command waits for it. */
async function verifySource(index: Index, source: number, path: string): Promise<boolean> {
  const saved = readProgress(index, source);
  if (saved === undefined) return false;
  const { checkpoint }: { checkpoint: AppendCheckpoint } = JSON.parse(saved);
  // If the file cannot be read, reading the source again reports why.
  const edited = !attempt(() => matchesChecksum(path, checkpoint));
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
export const locateVerifyRecord = (index: Index) => join(dirname(index.path), "verified");

/** How many milliseconds remain until the next check in the background, or `undefined` if none is needed. */
export function findVerifyDelay(index: Index, roots: readonly Root[]): number | undefined {
  if (index.inMemory) return undefined;
  const paths = roots.flatMap((root) => listUnverified(index, root)).map(([, path]) => path);
  const last = statSync(locateVerifyRecord(index), { throwIfNoEntry: false });
  if (paths.length === 0 && !last?.size) return undefined;
  // The check itself finds out that a file is gone or cannot be read.
  const bytes = paths.reduce((sum, path) => sum + (attempt(() => statSync(path).size) ?? 0), 0);
  const pause = Math.min(LONGEST_PAUSE_MS, bytes / BYTES_PER_PAUSE_MS);
  return last ? Math.max(0, pause - Math.abs(Date.now() - last.mtimeMs)) : 0;
}
