import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** Follows symbolic links. A path that does not exist is returned unchanged. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/** Follows the links in as much of a path as exists. */
export function resolved(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(resolved(dirname(path)), basename(path));
  }
}
