/** Reads and writes files that belong to the user. */
import { isUtf8 } from "node:buffer";
import { accessSync, constants, existsSync, lstatSync, readFileSync, rmdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";

const BOM = "\ufeff";
const MAX_BYTES = 64 * 1024 * 1024;

/** `text` excludes the byte order mark. */
export type FileContent = Readonly<{ text: string; bom: string; exists: boolean }>;

export function readContent(path: string): FileContent {
  if (!lstatSync(path, { throwIfNoEntry: false })) return { text: "", bom: "", exists: false };
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error("it is a link to a file that does not exist");
  if (!stats.isFile()) throw new Error("it is not a file");
  if (stats.size > MAX_BYTES) throw new Error("it is larger than 64 MB");
  const bytes = readFileSync(path);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error("it is not UTF-8 text");
  const text = bytes.toString();
  const bom = text.startsWith(BOM) ? BOM : "";
  return { text: text.slice(bom.length), bom, exists: true };
}

/** The folders above a file that do not exist, innermost first. */
export function listMissingFolders(path: string): string[] {
  const folder = dirname(path);
  return folder === path || existsSync(folder) ? [] : [folder, ...listMissingFolders(folder)];
}

/** An atomic rename would replace even a file that the user made read-only. */
export function checkWritable(path: string): void {
  if (existsSync(path)) accessSync(path, constants.W_OK);
  accessSync(dirname(listMissingFolders(path).at(-1) ?? path), constants.W_OK);
}

/** An existing file keeps its mode and owner. A new one is private, since users may later put API keys in it. */
export function writeContent(path: string, text: string): void {
  writeFileAtomic.sync(path, text, existsSync(path) ? {} : { mode: 0o600 });
}

/** Returns the folders that still exist. */
export function removeEmptyFolders(folders: readonly string[]): string[] {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
    try {
      rmdirSync(folder);
    } catch {
      // The folder is not empty, or is already gone.
    }
  }
  return folders.filter(existsSync);
}
