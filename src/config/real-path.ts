import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** With its links followed. A path that leads nowhere stays as it is. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/** Follows the links in as much of a path as exists. */
export function resolved(path: string): string {
  const [real, parent] = [realPath(path), dirname(path)];
  return real !== path || parent === path ? real : join(resolved(parent), basename(path));
}
