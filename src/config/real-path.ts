import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { attempt } from "../model/attempt.ts";

/** Follows symbolic links. A path that does not exist is returned unchanged. */
export const getRealPath = (path: string) => attempt(() => realpathSync.native(path)) ?? path;

/** Follows the links in as much of a path as exists. */
export function resolveExistingLinks(path: string): string {
  const real = attempt(() => realpathSync.native(path));
  return real ?? (dirname(path) === path ? path : join(resolveExistingLinks(dirname(path)), basename(path)));
}

/** Returns the path itself if it exists, and otherwise the nearest folder above it that does. */
export function findNearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : findNearestExisting(dirname(path));
}
