import { existsSync } from "node:fs";
import { dirname } from "node:path";

/** Returns the path itself if it exists, and otherwise the nearest folder above it that does. */
export function findNearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : findNearestExisting(dirname(path));
}
