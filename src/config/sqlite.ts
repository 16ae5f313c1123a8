import { createRequire } from "node:module";
import Database from "better-sqlite3";

// The library reads this once, as it first loads, and takes `file:` names only if it is set.
process.env.SQLITE_USE_URI = "1";

/** The library's JavaScript is bundled, so it is told where its binary is. That is why its version is pinned. */
export function openDatabase(path: string, options: Database.Options): Database.Database {
  const nativeBinding = createRequire(import.meta.url).resolve("better-sqlite3/build/Release/better_sqlite3.node");
  return new Database(path, { ...options, nativeBinding });
}
