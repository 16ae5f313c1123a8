import { closeSync, openSync } from "node:fs";

/** Opens a file for `work`, and closes it afterwards. A new file is private. */
export function withOpenFile<T>(path: string, flags: string | number, work: (file: number) => T): T {
  const file = openSync(path, flags, 0o600);
  try {
    return work(file);
  } finally {
    closeSync(file);
  }
}
