import { accessSync, constants, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { dirname, sep } from "node:path";
import { asRecord, type Json, parseJson } from "../../model/json.ts";
import { isWithin } from "../../model/paths.ts";
import { describeError, getErrorCode } from "../../model/user-error.ts";
import { NO_THROW, StatSnapshot } from "./stat-snapshot.ts";

export type FileInfo = Readonly<{ size: number; modifiedAt: number; fingerprint: string }>;
export type FolderEntry = Readonly<{ name: string; path: string; isFolder: boolean }>;

export const NOT_REGULAR = "not a regular file";

export const isDatabaseName = (path: string) => /\.(db|vscdb|sqlite3?)$/.test(path);

export function isReadable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

type CacheEntry = readonly [stamp: string, json: string];
type CacheEntries = Record<string, CacheEntry>;

/**
 * The file system access that agents use to list sources. It never throws: a missing path is empty, and an unreadable
 * one is recorded as a failure, so that its sessions are not mistaken for deleted. It tracks the folders to watch and
 * the stats of every path that it examined.
 */
export class TrackedFs {
  readonly folders: string[] = [];
  readonly failures: { path: string; reason: string }[] = [];
  readonly snapshot = new StatSnapshot();
  readonly #failed = new Set<string>();
  readonly #saved: () => string | undefined;
  #earlier: CacheEntries | undefined;
  readonly #notes: CacheEntries = {};
  #isCacheChanged = false;

  /** `saved` gives the `notes` of an earlier listing. */
  constructor(saved: () => string | undefined = () => undefined) {
    this.#saved = saved;
  }

  /** The serialized cache of `remember`, or undefined if it has not changed. */
  get notes(): string | undefined {
    const notes = this.#isCacheChanged ? JSON.stringify(this.#notes) : undefined;
    return notes === undefined || notes === (this.#saved() ?? "{}") ? undefined : notes;
  }

  /** Drops the cache entries that mention any of these strings. Their files are then opened at every listing. */
  evictMatching(texts: readonly string[]): void {
    for (const [path, [, json]] of texts.length > 0 ? Object.entries(this.#notes) : []) {
      if (texts.some((text) => path.includes(text) || json.includes(JSON.stringify(text).slice(1, -1))))
        delete this.#notes[path];
    }
  }

  /**
   * Caches what `load` reads from a file or database, which is opened only if it has changed since an earlier listing.
   * The value must be JSON. If `load` throws, the failure is recorded and the cached value is used.
   */
  remember<T>(path: string, load: (file: FileInfo) => T, isDatabase = isDatabaseName(path)): T | undefined {
    const file = this.file(path);
    if (!file) return undefined;
    const log = isDatabase ? this.#stat(`${path}-wal`) : undefined;
    // Merely opening a database can touch its log's change time.
    const stamp = log?.size ? `${file.fingerprint} ${log.size}:${log.mtimeMs}` : file.fingerprint;
    if (this.folders.at(-1) !== dirname(path)) this.folders.push(dirname(path));
    return this.recall(path, stamp, () => load(file));
  }

  /** Like `remember`, but the caller supplies a `stamp` that changes whenever `load` would return something else. */
  recall<T>(path: string, stamp: string, load: () => T): T | undefined {
    const earlier: CacheEntries = this.#earlier ?? JSON.parse(this.#saved() ?? "{}");
    this.#earlier = earlier;
    let note = this.#notes[path] ?? earlier[path];
    if (note?.[0] !== stamp) {
      const fresh = this.#try(path, (): CacheEntry => [stamp, JSON.stringify(load() ?? null)]);
      this.#isCacheChanged ||= fresh !== undefined;
      note = fresh ?? note;
    }
    if (note) this.#notes[path] = note;
    return (note && JSON.parse(note[1])) ?? undefined;
  }

  #try<T>(path: string, load: () => T): T | undefined {
    try {
      return load();
    } catch (error) {
      this.#recordError(path, error);
      return undefined;
    }
  }

  #recordError(path: string, error: unknown): void {
    const code = getErrorCode(error);
    if (code !== "ENOENT" && code !== "ENOTDIR") this.fail(path, describeError(error));
  }

  #stat(path: string): Stats | undefined {
    let stats: Stats | undefined;
    try {
      stats = statSync(path, NO_THROW);
    } catch (error) {
      this.#recordError(path, error);
    }
    this.snapshot.add(path, stats);
    return stats;
  }

  fail(path: string, reason: string): void {
    if (this.#failed.has(path)) return;
    this.#failed.add(path);
    this.failures.push({ path, reason });
  }

  list(folder: string): FolderEntry[] {
    // The folder is statted first, so that an entry added during the listing counts as a change.
    const entries = this.#stat(folder) && this.#try(folder, () => readdirSync(folder, { withFileTypes: true }));
    if (!entries) return [];
    this.folders.push(folder);
    const items: FolderEntry[] = [];
    for (const entry of entries) {
      const { name } = entry;
      const path = folder + sep + name;
      if (!entry.isSymbolicLink()) items.push({ name, path, isFolder: entry.isDirectory() });
      else if (!this.#stat(path)?.isDirectory()) items.push({ name, path, isFolder: false });
      else if (!this.#isCyclicLink(path)) items.push({ name, path, isFolder: true });
    }
    return items;
  }

  /** Following a link to its own folder, or to an ancestor, would list the same files twice. */
  #isCyclicLink(link: string): boolean {
    return this.#try(link, () => isWithin(realpathSync(dirname(link)), realpathSync(link))) ?? false;
  }

  /** Lists the files at most `depth` folders below. The limit also stops symlink loops. */
  walk(folder: string, depth: number, found: FolderEntry[] = []): FolderEntry[] {
    for (const item of this.list(folder)) {
      if (!item.isFolder) found.push(item);
      else if (depth > 0) this.walk(item.path, depth - 1, found);
    }
    return found;
  }

  /** This time changes whenever an entry is added to or removed from the folder. */
  getFolderChangeTime(folder: string): number | undefined {
    return this.#stat(folder)?.ctimeMs;
  }

  isFile(path: string): boolean {
    return this.#stat(path)?.isFile() ?? false;
  }

  /** Accepts only a regular file, because reading a pipe or a device could block forever. */
  file(path: string): FileInfo | undefined {
    const stats = this.#stat(path);
    if (!stats) return undefined;
    if (!stats.isFile()) {
      this.fail(path, NOT_REGULAR);
      return undefined;
    }
    // The change time advances even when a tool restores the modification time.
    return {
      size: stats.size,
      modifiedAt: stats.mtimeMs,
      fingerprint: `${stats.size}:${Math.round(stats.ctimeMs * 100)}`,
    };
  }

  /** Reads a small file that holds one JSON object. Anything else gives an empty object. */
  json(path: string): Json {
    return asRecord(parseJson(this.text(path) ?? ""));
  }

  /** Reads a small file as text. */
  text(path: string): string | undefined {
    return this.file(path) && this.#try(path, () => new TextDecoder().decode(readFileSync(path)));
  }
}
