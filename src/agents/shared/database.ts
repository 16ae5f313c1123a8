/** Reads another program's SQLite database without modifying it. */
import { existsSync } from "node:fs";
import type Database from "better-sqlite3";
import { isRecord, type Json, parseJson } from "../../model/json.ts";
import { describeError, getErrorCode } from "../../model/user-error.ts";
import { openDatabase } from "../../runtime/sqlite.ts";
import { readFirstBytes } from "./documents.ts";

const WRITE_VERSION_OFFSET = 18;
const BUSY_TIMEOUT_MS = 3000;
export const BUSY = "busy; showing what was read before";

export class DatabaseReader {
  readonly #db: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();

  constructor(db: Database.Database) {
    this.#db = db;
  }

  #prepare(sql: string): Database.Statement {
    const statement = this.#statements.get(sql) ?? this.#db.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  /** Yields rows one at a time. The same SQL cannot run again until the iteration ends. */
  *queryRows(sql: string, ...values: unknown[]): Generator<Json> {
    for (const row of this.#prepare(sql).iterate(...values)) if (isRecord(row)) yield row;
  }

  queryRow(sql: string, ...values: unknown[]): Json | undefined {
    const row = this.#prepare(sql).get(...values);
    return isRecord(row) ? row : undefined;
  }

  /** Empty if there is no such table. */
  listColumns(table: string): Set<string> {
    const rows = this.queryRows("SELECT name FROM pragma_table_info(?)", table);
    return new Set(Array.from(rows, ({ name }) => String(name)));
  }

  /** Builds a column list for `SELECT`. Columns that this version of the table lacks are selected as null. */
  buildColumnList(table: string, names: readonly string[]): string {
    const present = this.listColumns(table);
    return names.map((name) => (present.has(name) ? `"${name}"` : `NULL AS "${name}"`)).join(", ");
  }
}

/** Replaces or drops SQLite's code, so that an error in an agent's database is not taken for one in the index. */
function toSourceError(error: unknown): unknown {
  const code = getErrorCode(error) ?? "";
  if (/^SQLITE_(BUSY|LOCKED)/.test(code)) return Object.assign(new Error(BUSY), { code: "EBUSY" });
  if (/^SQLITE_(CANTOPEN|IOERR|READONLY)/.test(code))
    return Object.assign(new Error(describeError(error)), { code: "EIO" });
  return code.startsWith("SQLITE_") ? new Error(describeError(error)) : error;
}

/** SQLite rejects a `file:` URL with a host, which a UNC path would produce, so the whole path is escaped as one name. */
function toDatabaseUri(path: string): string {
  return `file:${path.replace(/[%?#/\\]/g, encodeURIComponent)}`;
}

const isInWalMode = (path: string) => readFirstBytes(path, WRITE_VERSION_OFFSET + 1)[WRITE_VERSION_OFFSET] === 2;

export function openReadOnly(path: string): Database.Database {
  // Without a write-ahead log, no process has the database open. A normal open would create the log files, or fail in a
  // read-only folder.
  const immutable = !existsSync(`${path}-wal`) && isInWalMode(path);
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

/** `work` reads one consistent snapshot, including rows that are still in the write-ahead log. */
export function readDatabase<T>(path: string, work: (tables: DatabaseReader) => T): T {
  let db: Database.Database | undefined;
  try {
    db = openReadOnly(path);
    return work(new DatabaseReader(db));
  } catch (error) {
    throw toSourceError(error);
  } finally {
    db?.close();
  }
}

/** Parses a column that holds JSON, as text or as bytes. */
export function parseJsonColumn(value: unknown): unknown {
  return typeof value === "string" || value instanceof Uint8Array ? parseJson(value.toString()) : undefined;
}
