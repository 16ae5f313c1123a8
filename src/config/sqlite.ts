import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import Database from "better-sqlite3";
import { errorCode, UserError } from "../model/user-error.ts";

// The library reads this once, as it first loads, and takes `file:` names only if it is set.
process.env.SQLITE_USE_URI = "1";

const BINARY_FAULTS: Readonly<Record<string, string>> = {
  ERR_DLOPEN_FAILED: `was not built for this Node (${process.version})`,
  MODULE_NOT_FOUND: "was not built when ah was installed",
};

function quoted(path: string): string {
  if (/^[\w@./-]+$/.test(path)) return path;
  return process.platform === "win32" ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}

/** The library's JavaScript is bundled, so it is told where its binary is. That is why its version is pinned. */
export function openDatabase(path: string, options: Database.Options): Database.Database {
  const { resolve: find } = createRequire(import.meta.url);
  try {
    return new Database(path, { ...options, nativeBinding: find("better-sqlite3/build/Release/better_sqlite3.node") });
  } catch (error) {
    const fault = BINARY_FAULTS[errorCode(error) ?? ""];
    if (!fault) throw error;
    // npm rebuilds only what lies in the `node_modules` of the folder that it is given.
    const owner = resolve(find("better-sqlite3/package.json"), "../../..");
    const command = `npm rebuild better-sqlite3 --ignore-scripts=false --prefix ${quoted(owner)}`;
    throw new UserError(`SQLite ${fault}. To mend it, run: ${command}`, { cause: error });
  }
}

/** Makes an empty file, and its folder, that only the owner can read. SQLite gives its side files the same mode. */
export function createPrivately(path: string): void {
  // Closing any handle on a file would drop the locks that this process holds on it.
  if (existsSync(path)) return;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  closeSync(openSync(path, "a", 0o600));
}

export function openPrivately(path: string, timeout: number): Database.Database {
  createPrivately(path);
  return openDatabase(path, { timeout });
}

export function isBusy(error: unknown): boolean {
  return errorCode(error)?.startsWith("SQLITE_BUSY") ?? false;
}

export const isCorrupt = (error: unknown) => /^SQLITE_(CORRUPT|NOTADB)/.test(errorCode(error) ?? "");
