/** Chooses the build of better-sqlite3 that this Node can load. */
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { getErrorCode, UserError } from "../model/user-error.ts";

export type Driver = (path: string, options: Database.Options) => Database.Database;

/** Its JavaScript is bundled, so it is given its binary. That is why its version is pinned. */
function loadVersion13(load: NodeJS.Require): Driver {
  const folder = dirname(load.resolve("better-sqlite3/package.json"));
  const nativeBinding = load(join(folder, "lib/binding.js")).getBinding();
  return (path, options) => new Database(path, { ...options, nativeBinding });
}

/** A build on this Node has put it beside the program. Otherwise the user may have installed it. */
function loadVersion12(load: NodeJS.Require): Driver {
  const target = `${process.platform}-${process.arch}-${process.versions.modules}`;
  const binary = fileURLToPath(new URL(`./sqlite-12-${target}.node`, import.meta.url));
  const isBeside = existsSync(binary);
  const OldDatabase: typeof Database = load(isBeside ? "./sqlite-12.js" : "better-sqlite3-12");
  const nativeBinding = load(isBeside ? binary : "better-sqlite3-12/build/Release/better_sqlite3.node");
  return (path, options) => new OldDatabase(path, { ...options, nativeBinding });
}

function quote(path: string): string {
  if (/^[\w@./-]+$/.test(path)) return path;
  return process.platform === "win32" ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}

function describeRepair(supportsVersion13: boolean): string {
  // Node looks for packages in each folder above the program, and npm changes nothing else in one that has no packages.
  const folder = fileURLToPath(new URL(".", import.meta.url));
  const command = `npm install better-sqlite3-12@npm:better-sqlite3@12 --no-save --ignore-scripts=false --prefix ${quote(resolve(folder))}`;
  return supportsVersion13
    ? `SQLite's ready-made binary is missing or does not run on this system. Install ah again, or run: ${command}`
    : `This ah has no SQLite for Node ${process.versions.node}. Use Node 22.14 or later, or run: ${command}`;
}

export function loadDriver(): Driver {
  // Version 13 needs Node-API 10. An older Node does not refuse it, but crashes.
  const supportsVersion13 = Number(process.versions.napi) >= 10;
  let cause: unknown;
  for (const loadVersion of supportsVersion13 ? [loadVersion13, loadVersion12] : [loadVersion12]) {
    try {
      return loadVersion(createRequire(import.meta.url));
    } catch (error) {
      if (!["ERR_DLOPEN_FAILED", "MODULE_NOT_FOUND"].includes(getErrorCode(error) ?? "")) throw error;
      cause ??= error;
    }
  }
  throw new UserError(describeRepair(supportsVersion13), { cause });
}
