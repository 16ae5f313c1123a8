/** Opens the index, rebuilds it if it is damaged, and falls back to memory if it cannot be saved. */
import { existsSync, statSync } from "node:fs";
import { openReadOnly } from "../agents/shared/database.ts";
import { attempt } from "../model/attempt.ts";
import { asRecord, asText } from "../model/json.ts";
import { isWithin } from "../model/paths.ts";
import { describeError, getErrorCode, UserError } from "../model/user-error.ts";
import { withLock } from "../runtime/lock.ts";
import { createPrivately, isBusy } from "../runtime/sqlite.ts";
import { wasChangedExternally } from "../store/clean-shutdown.ts";
import { Index, isDamageError, MAX_IN_MEMORY_BYTES } from "../store/database.ts";
import { findWriteFailure, removeIndex } from "../store/location.ts";

/** Distinguishes the file at this path from a replacement. It creates an empty file if there is none. */
export function getFileIdentity(path: string): string {
  createPrivately(path);
  const stats = statSync(path, { throwIfNoEntry: false });
  return `${stats?.ino}:${stats?.birthtimeMs}`;
}

/** Removes a damaged index, unless another process has replaced it already. */
export async function discardIndex(path: string, identity: string): Promise<void> {
  await withLock(path, () => {
    if (getFileIdentity(path) === identity) removeIndex(path);
  });
}

export class UnsavedIndexError extends UserError {}

function isStorageFault(error: unknown, path: string): boolean {
  if (/^SQLITE_(FULL|IOERR|READONLY|CANTOPEN)/.test(getErrorCode(error) ?? "")) return true;
  // The system refused one of the index's files, or a folder on the way to them.
  const refused = asText(asRecord(error).path);
  return refused !== undefined && (refused.startsWith(path) || isWithin(path, refused));
}

/** Turns a storage error of the index into a message that says what to do. Other errors are returned unchanged. */
export function toUserError(error: unknown, path: string): unknown {
  if (isBusy(error))
    return new UserError(`Another process has held ${path} for a minute. End it, or continue it if it is stopped.`);
  if (!isStorageFault(error, path)) return error;
  return new UnsavedIndexError(
    `Cannot save the index at ${path}: ${describeError(error)}. Make room, or set XDG_CACHE_HOME to another folder.`,
    { cause: error },
  );
}

/** Whether an error may be due to another process discarding the index. Taking the lock waits for that to finish. */
export async function wasReplacedByAnother(error: unknown, path: string, identity: string): Promise<boolean> {
  if (!/^(SQLITE_(IOERR|READONLY|CANTOPEN|PROTOCOL)|ENOENT)/.test(getErrorCode(error) ?? "")) return false;
  return withLock(path, () => getFileIdentity(path) !== identity).catch(() => false);
}

function copySavedIndex(path: string, uri: string): void {
  if (wasChangedExternally(path)) return;
  const saved = openReadOnly(path);
  try {
    if (saved.pragma("user_version", { simple: true }) === 1) saved.exec("COMMIT").prepare("VACUUM INTO ?").run(uri);
  } finally {
    saved.close();
  }
}

const fitsInMemory = (path: string) => !existsSync(path) || statSync(path).size <= MAX_IN_MEMORY_BYTES;

/** An index's three files cannot be removed atomically, so concurrent rebuilds can fail more than once. */
const MAX_TRIES = 5;

type Work<T> = (index: Index) => Promise<T>;

export type OpenIndexOptions = Readonly<{
  onRebuild?(): void;
  /** Allows a copy in memory when the index cannot be saved. `note` receives the warning for the user. */
  fallback?: Readonly<{ note(text: string): void; isAllowed?(): boolean }>;
}>;

async function withSavedIndex<T>(path: string, work: Work<T>, onRebuild?: () => void): Promise<T> {
  for (let tries = 1; ; tries++) {
    let identity = "";
    let index: Index | undefined;
    try {
      identity = getFileIdentity(path);
      index = new Index(path);
      return await work(index);
    } catch (error) {
      const again = tries < MAX_TRIES && (isDamageError(error) || (await wasReplacedByAnother(error, path, identity)));
      if (!again) throw toUserError(error, path);
    } finally {
      index?.close();
    }
    onRebuild?.();
    await discardIndex(path, identity);
  }
}

/** Opens the index for `work`. If the index is damaged or cannot be saved, `work` runs again from its start on a new one. */
export async function withIndex<T>(path: string, work: Work<T>, options: OpenIndexOptions = {}): Promise<T> {
  const { onRebuild, fallback } = options;
  try {
    return await withSavedIndex(path, work, onRebuild);
  } catch (error) {
    if (!(error instanceof UnsavedIndexError) || !fallback || fallback.isAllowed?.() === false || !fitsInMemory(path))
      throw error;
    if (!findWriteFailure(path)?.isSandbox)
      fallback.note(`Cannot save the index at ${path} (${describeError(error.cause)}); every start will be slower.`);
  }
  // Without a saved index that can be read, every session is read again.
  const index = new Index(path, { inMemory: true, fill: (uri) => attempt(() => copySavedIndex(path, uri)) });
  try {
    return await work(index);
  } catch (error) {
    throw toUserError(error, path);
  } finally {
    index.close();
  }
}
