import { cpSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "./home.ts";

const BINARY = "node_modules/better-sqlite3/build/Release/better_sqlite3.node";

/** Copies the built program into a home folder, with a SQLite binary of its own. */
export function installCopy(home, name = "installed") {
  const folder = home.folder(name);
  for (const part of ["dist", BINARY, "node_modules/better-sqlite3/package.json"])
    cpSync(join(PROJECT, part), join(folder, part), { recursive: true, dereference: true });
  return { folder, entry: join(folder, "dist/ah.js"), binary: join(folder, BINARY) };
}
