import { readdirSync, readFileSync, statSync } from "node:fs";
import { sep } from "node:path";
import { errorCode, reasonOf } from "../../model/user-error.ts";

export type FileInfo = Readonly<{ size: number; modifiedAt: number; fingerprint: string }>;
export type Item = Readonly<{ name: string; path: string; isFolder: boolean }>;

/**
 * How agents look at the disk when they list sources. It never throws: what is missing is empty, and what cannot be
 * read is noted, so that the sessions behind it are not taken for deleted. It remembers the folders worth watching.
 */
export class Disk {
  readonly folders: string[] = [];
  readonly failures: { path: string; reason: string }[] = [];

  #try<T>(path: string, look: () => T): T | undefined {
    try {
      return look();
    } catch (error) {
      const code = errorCode(error);
      if (code !== "ENOENT" && code !== "ENOTDIR") this.fail(path, reasonOf(error));
      return undefined;
    }
  }

  fail(path: string, reason: string): void {
    this.failures.push({ path, reason });
  }

  list(folder: string): Item[] {
    const entries = this.#try(folder, () => readdirSync(folder, { withFileTypes: true }));
    if (!entries) return [];
    this.folders.push(folder);
    return entries.map((entry) => {
      const path = folder + sep + entry.name;
      const isFolder = entry.isSymbolicLink()
        ? this.#try(path, () => statSync(path).isDirectory())
        : entry.isDirectory();
      return { name: entry.name, path, isFolder: isFolder ?? false };
    });
  }

  /** The files at most `depth` folders below. The bound also ends a loop of links. */
  walk(folder: string, depth: number): Item[] {
    return this.list(folder).flatMap((item) => {
      if (!item.isFolder) return item;
      return depth > 0 ? this.walk(item.path, depth - 1) : [];
    });
  }

  isFile(path: string): boolean {
    return this.#try(path, () => statSync(path, { throwIfNoEntry: false })?.isFile()) ?? false;
  }

  /** Only for a regular file: reading a pipe or a device could wait for ever. */
  file(path: string): FileInfo | undefined {
    const stats = this.#try(path, () => statSync(path, { throwIfNoEntry: false }));
    if (!stats) return undefined;
    if (!stats.isFile()) {
      this.fail(path, "not a regular file");
      return undefined;
    }
    // The change time moves even when a tool puts the modification time back.
    return {
      size: stats.size,
      modifiedAt: stats.mtimeMs,
      fingerprint: `${stats.size}:${Math.round(stats.ctimeMs * 100)}`,
    };
  }

  /** The whole of a small file. */
  text(path: string): string | undefined {
    return this.file(path) && this.#try(path, () => new TextDecoder().decode(readFileSync(path)));
  }
}
