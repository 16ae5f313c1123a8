import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";

export const VAULT = ".local/share/ah";

export const listFilesUnder = (folder) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());

export const sumBytesUnder = (folder) => listFilesUnder(folder).reduce((sum, path) => sum + statSync(path).size, 0);
export const dropIndex = (home) => rmSync(join(home.path, ".cache/ah"), { recursive: true, force: true });

/** Unpacks a pack by the documented format alone. */
export function decompressPack(path) {
  const bytes = readFileSync(path);
  const parts = [];
  for (let at = 0; at < bytes.length; at += 12 + bytes.readUInt32LE(at)) {
    parts.push(brotliDecompressSync(bytes.subarray(at + 12, at + 12 + bytes.readUInt32LE(at))));
  }
  return Buffer.concat(parts);
}

/** Finds the cache and vault files that contain a text, directly or in a pack. */
export function findFilesContaining(home, text) {
  const files = [".cache/ah", VAULT].flatMap((folder) => listFilesUnder(join(home.path, folder)));
  return files.filter((path) => (path.endsWith(".pack") ? decompressPack(path) : readFileSync(path)).includes(text));
}
