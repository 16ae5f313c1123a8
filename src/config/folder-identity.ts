/** Decides which paths name the same folder, whether or not the folder still exists. */

import { lstatSync, opendirSync, readlinkSync } from "node:fs";
import { posix, win32 } from "node:path";
import { attempt } from "../model/attempt.ts";
import { isWindowsPath, normalizeWindowsPath, toWindowsKey } from "../model/paths.ts";
import { getRealPath } from "./real-path.ts";

/** `id` is the inode number, which is unique within a device. */
export type FileEntry = Readonly<{ device: bigint; id: bigint; link: string | null }>;

export type FileSystem = Readonly<{
  platform: NodeJS.Platform;
  /** Does not follow a link. */
  readEntry(path: string): FileEntry | undefined;
  /** The name of any one entry of a folder that passes the test. */
  findName(folder: string, test: (name: string) => boolean): string | undefined;
  realPath(path: string): string;
}>;

export type FolderIdentity = Readonly<{
  /** Equal for all paths of one folder. A subfolder's key is this key, a slash and its name. It is never stored. */
  key: string;
  /** The keys that it would have if the links in its path were ordinary folders. */
  aliases: readonly string[];
  /** Its path on this machine, with links followed. Null if the path belongs to another system or is relative. */
  real: string | null;
}>;

/** `ignoresCase` says whether the names inside it are compared without case. */
type FolderNode = FolderIdentity & Readonly<{ entry: FileEntry | undefined; ignoresCase(): boolean }>;

const MAX_LINKS = 40;
/** Longer paths come only from damaged records, and would overflow the stack. */
const MAX_LENGTH = 4096;
const WSL_DRIVE = /^\/mnt\/[a-z]$/i;

export const LOCAL_FILES: FileSystem = {
  platform: process.platform,
  realPath: getRealPath,
  readEntry: (path) =>
    attempt(() => {
      const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false });
      return stats && { device: stats.dev, id: stats.ino, link: stats.isSymbolicLink() ? readlinkSync(path) : null };
    }),
  findName: (folder, test) =>
    attempt(() => {
      const entries = opendirSync(folder);
      try {
        for (let entry = entries.readSync(); entry; entry = entries.readSync()) if (test(entry.name)) return entry.name;
        return undefined;
      } finally {
        entries.closeSync();
      }
    }),
};

const swapCase = (name: string) => name.replace(/[a-z]/gi, (letter) => String.fromCharCode(letter.charCodeAt(0) ^ 32));
const hasCase = (name: string) => /[a-z]/i.test(name);
const joinKey = (key: string, name: string) => `${key === "/" ? "" : key}/${name}`;

function memoize(compute: () => boolean): () => boolean {
  let value: boolean | undefined;
  return () => (value ??= compute());
}

/** Resolves each distinct path once, and reads the disk only for the part of it that exists. */
export class FolderIdentities {
  readonly #files: FileSystem;
  readonly #nodes = new Map<string, FolderNode>();

  constructor(files: FileSystem) {
    this.#files = files;
  }

  identify(path: string): FolderIdentity {
    return this.#find(path, MAX_LINKS);
  }

  #find(path: string, links: number): FolderNode {
    let node = this.#nodes.get(path);
    if (!node) {
      if (path.length > MAX_LENGTH) node = this.#describeForeign(path);
      else if (isWindowsPath(path, this.#files.platform)) node = this.#findWindows(normalizeWindowsPath(path), links);
      else if (path.startsWith("/")) node = this.#findPosix(posix.resolve(path), links);
      else node = this.#describeForeign(path.normalize("NFC").replace(/(?<=[^/\\])[/\\]+$/, ""));
      this.#nodes.set(path, node);
    }
    return node;
  }

  #describeForeign(key: string): FolderNode {
    return { key, aliases: [], real: null, entry: undefined, ignoresCase: () => false };
  }

  #findWindows(path: string, links: number): FolderNode {
    if (this.#files.platform !== "win32") {
      const [, drive, rest = ""] = /^([A-Z]):(.*)/s.exec(path) ?? [];
      const mount = drive === undefined ? undefined : this.#find(`/mnt/${drive.toLowerCase()}`, links);
      if (!mount?.entry || !mount.ignoresCase()) return this.#describeForeign(toWindowsKey(path));
      return this.#find(mount.real + rest.replaceAll("\\", "/"), links);
    }
    const parent = win32.dirname(path) === path ? undefined : this.#find(win32.dirname(path), links);
    const name = win32.basename(path);
    const written = parent?.real ? win32.join(parent.real, name) : path;
    const entry = parent && !parent.entry ? undefined : this.#files.readEntry(written);
    const target = entry?.link && links > 0 && this.#find(win32.resolve(written, "..", entry.link), links - 1);
    // Windows also expands short names such as PROGRA~1 here, and drives made with `subst`.
    const real = (target ? target.real : entry && this.#files.realPath(written)) ?? written;
    const key = toWindowsKey(real);
    const aliases = parent ? this.#listAliases(parent, name.normalize("NFC").toLowerCase(), key) : [];
    return { key, aliases, real, entry: target ? target.entry : entry, ignoresCase: () => true };
  }

  #findPosix(path: string, links: number): FolderNode {
    if (path === "/") {
      if (this.#files.platform === "win32") return this.#describeForeign(path);
      const ignoresCase = memoize(() => this.#probeInside(path) ?? this.#files.platform === "darwin");
      return { key: path, aliases: [], real: path, entry: this.#files.readEntry(path), ignoresCase };
    }
    const parent = this.#find(posix.dirname(path), links);
    const name = posix.basename(path);
    const [written, entry] = this.#readChild(parent, name);
    const isCaseInsensitive = () =>
      written && entry && hasCase(name) ? this.#probe(written, entry) : parent.ignoresCase();
    const composed = name.normalize("NFC");
    const isDrive = WSL_DRIVE.test(path) && !entry;
    // A lower-case name has the same key on every file system, so most folders need no test for case sensitivity.
    const folded = composed !== composed.toLowerCase() && (isDrive || isCaseInsensitive());
    const keyName = folded ? composed.toLowerCase() : composed;
    if (written && entry?.link && links > 0) {
      const followed = this.#files.realPath(written);
      // The system refuses to follow a link whose target is gone, but the link still names that folder.
      const target = this.#find(followed === written ? posix.resolve(written, "..", entry.link) : followed, links - 1);
      return { ...target, aliases: this.#listAliases(parent, keyName, target.key) };
    }
    const ignoresCase = memoize(() => {
      if (!written || !entry) return isDrive || parent.ignoresCase();
      // A mount point's name belongs to the parent file system, so it says nothing about the names inside.
      if (entry.device === parent.entry?.device) return isCaseInsensitive();
      return this.#probeInside(written) ?? parent.ignoresCase();
    });
    const key = joinKey(parent.key, keyName);
    // macOS gives the spelling that is on the disk, which is the one that git knows.
    const real = written && entry && this.#files.platform === "darwin" ? this.#files.realPath(written) : written;
    return { key, aliases: this.#listAliases(parent, keyName, key), real, entry, ignoresCase };
  }

  /** A name that is missing may exist in Unicode's other form, as after a copy from macOS. */
  #readChild({ real, entry }: FolderNode, name: string): [path: string | null, entry: FileEntry | undefined] {
    if (real === null) return [null, undefined];
    for (const form of entry ? new Set([name, name.normalize("NFC"), name.normalize("NFD")]) : []) {
      const child = this.#files.readEntry(joinKey(real, form));
      if (child) return [joinKey(real, form), child];
    }
    return [joinKey(real, name), undefined];
  }

  #listAliases(parent: FolderNode, name: string, key: string): string[] {
    return [parent.key, ...parent.aliases].map((each) => joinKey(each, name)).filter((alias) => alias !== key);
  }

  /** Whether the same entry is found under its name in the other case. */
  #probe(path: string, entry: FileEntry): boolean {
    const other = this.#files.readEntry(joinKey(posix.dirname(path), swapCase(posix.basename(path))));
    return other?.device === entry.device && other.id === entry.id;
  }

  #probeInside(folder: string): boolean | undefined {
    const name = this.#files.findName(folder, hasCase);
    if (name === undefined) return undefined;
    const entry = this.#files.readEntry(joinKey(folder, name));
    return entry && this.#probe(joinKey(folder, name), entry);
  }
}
