/** No chat names its folder. A project's folder under `tmp` is a slug of the path or, in old versions, its hash. */

import { hash as digest } from "node:crypto";
import { join, posix, win32 } from "node:path";
import { asRecord } from "../../model/json.ts";
import type { FolderEntry, TrackedFs } from "../shared/tracked-fs.ts";

const hashPath = (path: string) => digest("sha256", path);
export const isHash = (name: string) => /^[0-9a-f]{64}$/.test(name);

/** Working folders, by the names of the projects' folders. */
export function readProjectFolders(
  root: string,
  projects: readonly Pick<FolderEntry, "name">[],
  disk: TrackedFs,
): Map<string, string> {
  const registered = Object.entries(asRecord(disk.json(join(root, "projects.json")).projects));
  const folders = new Map(registered.map(([path, slug]) => [String(slug), path]));
  for (const { name } of projects) {
    const readMarker = (store: string) => disk.text(join(root, store, name, ".project_root"))?.trim();
    const marked = readMarker("tmp") || readMarker("history");
    if (marked) folders.set(name, marked);
  }
  if (projects.some(({ name }) => isHash(name)))
    for (const path of [...folders.values()]) folders.set(hashPath(path), path);
  return folders;
}

const LONGEST_PATH = 1024;

/** Finds the folder with this hash among the ancestors of any paths in `values`. */
export function findFolderByHash(hash: string, values: Iterable<string>): string | undefined {
  const tried = new Set<string>();
  for (const value of values) {
    if (value.length > LONGEST_PATH || !win32.isAbsolute(value)) continue;
    const { dirname } = value.startsWith("/") ? posix : win32;
    for (let path = value; !tried.has(path); path = dirname(path)) {
      if (hashPath(path) === hash) return path;
      tried.add(path);
    }
  }
  return undefined;
}
