import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import type Database from "better-sqlite3";
import { getErrorCode } from "../model/user-error.ts";
import { type Driver, loadDriver } from "./sqlite-driver.ts";

// The library reads this once, as it first loads, and takes `file:` names only if it is set.
process.env.SQLITE_USE_URI = "1";

let driver: Driver | undefined;

export function openDatabase(path: string, options: Database.Options): Database.Database {
  driver ??= loadDriver();
  return driver(path, options);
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
  return getErrorCode(error)?.startsWith("SQLITE_BUSY") ?? false;
}

export const isCorrupt = (error: unknown) => /^SQLITE_(CORRUPT|NOTADB)/.test(getErrorCode(error) ?? "");
