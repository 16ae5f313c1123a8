/** Reads another program's SQLite database, and leaves it as it is. */
import { existsSync } from "node:fs";
import type Database from "better-sqlite3";
import { isRecord, type Json, parseJson } from "../../model/json.ts";
import { errorCode, reasonOf } from "../../model/user-error.ts";
import { openDatabase } from "../../runtime/sqlite.ts";
import { firstBytes } from "./documents.ts";

const BUSY_TIMEOUT_MS = 3000;
export const BUSY = "busy; showing what was read before";

export class Tables {
  readonly #db: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();

  constructor(db: Database.Database) {
    this.#db = db;
  }

  #statement(sql: string): Database.Statement {
    const statement = this.#statements.get(sql) ?? this.#db.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  /** One at a time. No other statement of the same text can run until they have all been taken. */
  *rows(sql: string, ...values: unknown[]): Generator<Json> {
    for (const row of this.#statement(sql).iterate(...values)) if (isRecord(row)) yield row;
  }

  row(sql: string, ...values: unknown[]): Json | undefined {
    const row = this.#statement(sql).get(...values);
    return isRecord(row) ? row : undefined;
  }

  /** Empty if there is no such table. */
  columns(table: string): Set<string> {
    return new Set(Array.from(this.rows("SELECT name FROM pragma_table_info(?)", table), ({ name }) => String(name)));
  }

  /** A list of columns for `SELECT`, in which those that this version of the table lacks are null. */
  pick(table: string, names: readonly string[]): string {
    const present = this.columns(table);
    return names.map((name) => (present.has(name) ? `"${name}"` : `NULL AS "${name}"`)).join(", ");
  }
}

/** A failure of this database must never pass for one of our own index, so only "try again later" keeps its code. */
function foreign(error: unknown): unknown {
  const code = errorCode(error) ?? "";
  if (/^SQLITE_(BUSY|LOCKED)/.test(code)) return Object.assign(new Error(BUSY), { code: "EBUSY" });
  if (/^SQLITE_(CANTOPEN|IOERR|READONLY)/.test(code)) return Object.assign(new Error(reasonOf(error)), { code: "EIO" });
  return code.startsWith("SQLITE_") ? new Error(reasonOf(error)) : error;
}

/** SQLite refuses a `file:` URL that names a host, as that of a UNC path does. So the whole path is one escaped name. */
function toDatabaseUri(path: string): string {
  return `file:${path.replace(/[%?#/\\]/g, encodeURIComponent)}`;
}

function open(path: string, immutable: boolean): Database.Database {
  const name = `${toDatabaseUri(path)}?mode=ro${immutable ? "&immutable=1" : ""}`;
  const db = openDatabase(name, { readonly: true, fileMustExist: true, timeout: BUSY_TIMEOUT_MS });
  try {
    db.exec("BEGIN; SELECT 1 FROM sqlite_schema LIMIT 1");
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

function inWalMode(path: string): boolean {
  const WRITE_VERSION = 18;
  return firstBytes(path, WRITE_VERSION + 1)[WRITE_VERSION] === 2;
}

export function openReadOnly(path: string): Database.Database {
  // With no log, nobody has it open. An ordinary reader would make the log's files, or fail in a read-only folder.
  return open(path, !existsSync(`${path}-wal`) && inWalMode(path));
}

/** Everything that `work` reads comes from one moment, rows still in the write-ahead log included. */
export function readDatabase<T>(path: string, work: (tables: Tables) => T): T {
  let db: Database.Database | undefined;
  try {
    db = openReadOnly(path);
    return work(new Tables(db));
  } catch (error) {
    throw foreign(error);
  } finally {
    db?.close();
  }
}

/** A column that holds JSON, as text or as bytes. */
export function jsonColumn(value: unknown): unknown {
  return typeof value === "string" || value instanceof Uint8Array ? parseJson(value.toString()) : undefined;
}
