/** Remembers what a hook has already said or done, as empty marker files named by a hash. */
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getCacheFolder, type Host } from "../config/host.ts";
import { hashText } from "../model/hash.ts";
import { DAY } from "../model/time-spec.ts";
import { getErrorCode } from "../model/user-error.ts";

const KEPT_MS = 7 * DAY;

const getMarkerFolder = (host: Host) => join(getCacheFolder(host), "hook-done");

/** Records an action, and returns whether it is new. An action that cannot be recorded counts as new. */
export function isFirstTime(host: Host, about: readonly unknown[]): boolean {
  const name = hashText(JSON.stringify(about)).toString(16);
  const path = join(getMarkerFolder(host), name);
  try {
    mkdirSync(getMarkerFolder(host), { recursive: true, mode: 0o700 });
    writeFileSync(path, "", { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    return getErrorCode(error) !== "EEXIST" || !existsSync(path);
  }
}

export function removeOldMarkers(host: Host, now: number): void {
  const folder = getMarkerFolder(host);
  for (const path of existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [])
    if (now - statSync(path).mtimeMs > KEPT_MS) rmSync(path, { force: true });
}
