/** Remembers what a hook has already said or done, as empty marker files named by a hash. */
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder, type Host } from "../config/host.ts";
import { hashOf } from "../model/hash.ts";
import { DAY } from "../model/time-spec.ts";
import { errorCode } from "../model/user-error.ts";

const KEPT_MS = 7 * DAY;

const folderOf = (host: Host) => join(cacheFolder(host), "hook-done");

/** Records an action, and returns whether it is new. An action that cannot be recorded counts as new. */
export function isFirstTime(host: Host, about: readonly unknown[]): boolean {
  const name = hashOf(JSON.stringify(about)).toString(16);
  const path = join(folderOf(host), name);
  try {
    mkdirSync(folderOf(host), { recursive: true, mode: 0o700 });
    writeFileSync(path, "", { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    return errorCode(error) !== "EEXIST" || !existsSync(path);
  }
}

export function dropOldNotes(host: Host, now: number): void {
  const folder = folderOf(host);
  for (const path of existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [])
    if (now - statSync(path).mtimeMs > KEPT_MS) rmSync(path, { force: true });
}
