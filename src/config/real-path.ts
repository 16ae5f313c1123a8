import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** Follows symbolic links. A path that does not exist is returned unchanged. */
export function getRealPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/** Follows the links in as much of a path as exists. */
export function resolveExistingLinks(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(resolveExistingLinks(dirname(path)), basename(path));
  }
}
