import { accessSync, constants, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { dirname, sep } from "node:path";
import { type Json, parseJson, record } from "../../model/json.ts";
import { isWithin } from "../../model/paths.ts";
import { errorCode, reasonOf } from "../../model/user-error.ts";
import { NO_THROW, Sightings } from "./stat-snapshot.ts";

export type FileInfo = Readonly<{ size: number; modifiedAt: number; fingerprint: string }>;
export type Item = Readonly<{ name: string; path: string; isFolder: boolean }>;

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

type Note = readonly [stamp: string, json: string];
type Notes = Record<string, Note>;

/**
 * How agents look at the disk when they list sources. It never throws: what is missing is empty, and what cannot be
 * read is noted, so that the sessions behind it are not taken for deleted. It remembers the folders worth watching,
 * and all that it saw.
 */
export class Disk {
  readonly folders: string[] = [];
  readonly failures: { path: string; reason: string }[] = [];
  readonly sightings = new Sightings();
  readonly #failed = new Set<string>();
  readonly #saved: () => string | undefined;
  #earlier: Notes | undefined;
  readonly #notes: Notes = {};
  #learnt = false;

  /** `saved` gives the `notes` of an earlier listing. */
  constructor(saved: () => string | undefined = () => undefined) {
    this.#saved = saved;
  }

  /** What `remember` holds, if that is anything new. */
  get notes(): string | undefined {
    const notes = this.#learnt ? JSON.stringify(this.#notes) : undefined;
    return notes === undefined || notes === (this.#saved() ?? "{}") ? undefined : notes;
  }

  /** Drops the notes that mention any of these texts. Their files are opened at every listing. */
  unlearn(texts: readonly string[]): void {
    for (const [path, [, json]] of texts.length > 0 ? Object.entries(this.#notes) : []) {
      if (texts.some((text) => path.includes(text) || json.includes(JSON.stringify(text).slice(1, -1))))
        delete this.#notes[path];
    }
  }

  /**
   * What `look` finds in a file or a database, which is opened only if it has changed since an earlier listing.
   * The value must be JSON. If `look` throws, the failure is noted and the earlier value stands.
   */
  remember<T>(path: string, look: (file: FileInfo) => T, isDatabase = isDatabaseName(path)): T | undefined {
    const file = this.file(path);
    if (!file) return undefined;
    const log = isDatabase ? this.#stat(`${path}-wal`) : undefined;
    // Merely opening a database can touch its log's change time.
    const stamp = log?.size ? `${file.fingerprint} ${log.size}:${log.mtimeMs}` : file.fingerprint;
    if (this.folders.at(-1) !== dirname(path)) this.folders.push(dirname(path));
    return this.recall(path, stamp, () => look(file));
  }

  /** As `remember`, for anything at `path` whose `stamp` differs whenever `look` would find something else. */
  recall<T>(path: string, stamp: string, look: () => T): T | undefined {
    const earlier: Notes = this.#earlier ?? JSON.parse(this.#saved() ?? "{}");
    this.#earlier = earlier;
    let note = this.#notes[path] ?? earlier[path];
    if (note?.[0] !== stamp) {
      const fresh = this.#try(path, (): Note => [stamp, JSON.stringify(look() ?? null)]);
      this.#learnt ||= fresh !== undefined;
      note = fresh ?? note;
    }
    if (note) this.#notes[path] = note;
    return (note && JSON.parse(note[1])) ?? undefined;
  }

  #try<T>(path: string, look: () => T): T | undefined {
    try {
      return look();
    } catch (error) {
      this.#blame(path, error);
      return undefined;
    }
  }

  #blame(path: string, error: unknown): void {
    const code = errorCode(error);
    if (code !== "ENOENT" && code !== "ENOTDIR") this.fail(path, reasonOf(error));
  }

  #stat(path: string): Stats | undefined {
    let stats: Stats | undefined;
    try {
      stats = statSync(path, NO_THROW);
    } catch (error) {
      this.#blame(path, error);
    }
    this.sightings.add(path, stats);
    return stats;
  }

  fail(path: string, reason: string): void {
    if (this.#failed.has(path)) return;
    this.#failed.add(path);
    this.failures.push({ path, reason });
  }

  list(folder: string): Item[] {
    // Sighted first, so that a name which comes during the listing counts as a change.
    const entries = this.#stat(folder) && this.#try(folder, () => readdirSync(folder, { withFileTypes: true }));
    if (!entries) return [];
    this.folders.push(folder);
    const items: Item[] = [];
    for (const entry of entries) {
      const { name } = entry;
      const path = folder + sep + name;
      if (!entry.isSymbolicLink()) items.push({ name, path, isFolder: entry.isDirectory() });
      else if (!this.#stat(path)?.isDirectory()) items.push({ name, path, isFolder: false });
      else if (!this.#leadsBack(path)) items.push({ name, path, isFolder: true });
    }
    return items;
  }

  /** What lies behind a link to its own folder, or to one above, would be listed twice. */
  #leadsBack(link: string): boolean {
    return this.#try(link, () => isWithin(realpathSync(dirname(link)), realpathSync(link))) ?? false;
  }

  /** The files at most `depth` folders below. The bound also ends a loop of links. */
  walk(folder: string, depth: number, found: Item[] = []): Item[] {
    for (const item of this.list(folder)) {
      if (!item.isFolder) found.push(item);
      else if (depth > 0) this.walk(item.path, depth - 1, found);
    }
    return found;
  }

  /** Moves whenever a name in the folder comes or goes. */
  folderChangeTime(folder: string): number | undefined {
    return this.#stat(folder)?.ctimeMs;
  }

  isFile(path: string): boolean {
    return this.#stat(path)?.isFile() ?? false;
  }

  /** Only for a regular file: reading a pipe or a device could wait for ever. */
  file(path: string): FileInfo | undefined {
    const stats = this.#stat(path);
    if (!stats) return undefined;
    if (!stats.isFile()) {
      this.fail(path, NOT_REGULAR);
      return undefined;
    }
    // The change time moves even when a tool puts the modification time back.
    return {
      size: stats.size,
      modifiedAt: stats.mtimeMs,
      fingerprint: `${stats.size}:${Math.round(stats.ctimeMs * 100)}`,
    };
  }

  /** A small file that is one JSON object. Anything else is an empty one. */
  json(path: string): Json {
    return record(parseJson(this.text(path) ?? ""));
  }

  /** The whole of a small file. */
  text(path: string): string | undefined {
    return this.file(path) && this.#try(path, () => new TextDecoder().decode(readFileSync(path)));
  }
}
