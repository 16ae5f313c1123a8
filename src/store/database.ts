import { existsSync, statSync } from "node:fs";
import type Database from "better-sqlite3";
import { describeError, getErrorCode } from "../model/user-error.ts";
import { createPrivately, isBusy, isCorrupt, openDatabase, openPrivately } from "../runtime/sqlite.ts";
import { removeShutdownMarker, wasChangedExternally, writeShutdownMarker } from "./clean-shutdown.ts";
import { SCHEMA } from "./schema.ts";

/** A transaction takes a fraction of a second, so this is reached only if a writer was suspended inside one. */
const BUSY_TIMEOUT_MS = 60_000;

const PRAGMAS = `PRAGMA synchronous = NORMAL; PRAGMA cache_size = -8000; PRAGMA temp_store = MEMORY;
  PRAGMA wal_autocheckpoint = 16000; PRAGMA journal_size_limit = 4000000`;

/** Enough for about 1 GB of history. */
export const MAX_IN_MEMORY_BYTES = 300e6;

export class DamagedIndexError extends Error {}

export function isDamageError(error: unknown): boolean {
  return error instanceof DamagedIndexError || isCorrupt(error);
}

/** The statements match the schema, so these errors mean that the file is damaged or is not an index. */
function withDamageCheck<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    const code = getErrorCode(error) ?? "";
    const foreign = code === "SQLITE_ERROR" && /no such (table|column)|JSON|file format/.test(describeError(error));
    const contradicts = /^SQLITE_CONSTRAINT_(PRIMARYKEY|UNIQUE)/.test(code);
    throw foreign || contradicts ? new DamagedIndexError(describeError(error)) : error;
  }
}

type OpenOptions = Readonly<{
  /** Fails instead of waiting for another process or creating the tables. */
  asItStands?: boolean;
  inMemory?: boolean;
  /** Copies rows into an index in memory, which another connection of this process reaches at this URI. */
  fill?(uri: string): void;
}>;

let memoryIndexCount = 0;

/** One connection to the index. */
export class Index {
  readonly path: string;
  /** The index is in memory because the file at `path` cannot be written. No other connection sees it. */
  readonly inMemory: boolean;
  readonly #db: Database.Database;
  readonly #inode: number;
  readonly #statements = new Map<string, Database.Statement<unknown[], never>>();

  constructor(path: string, { asItStands = false, inMemory = false, fill }: OpenOptions = {}) {
    this.path = path;
    this.inMemory = inMemory;
    if (inMemory) {
      const uri = `file:/index-${++memoryIndexCount}?vfs=memdb`;
      this.#db = openDatabase(uri, {}).exec("PRAGMA temp_store = MEMORY");
      fill?.(uri);
      if (this.queryValue("SELECT count(*) FROM sqlite_schema") === 0) this.#db.exec(SCHEMA);
      const pageSize = Number(this.queryValue("PRAGMA page_size"));
      this.#db.pragma(`max_page_count = ${Math.floor(MAX_IN_MEMORY_BYTES / pageSize)}`);
      this.#inode = 0;
      return;
    }
    createPrivately(path);
    // A new index gets its first page before its side files, so these are stale. Their holder would block this process.
    if (existsSync(`${path}-shm`) && statSync(path).size === 0) throw new DamagedIndexError("the index was emptied");
    if (wasChangedExternally(path)) throw new DamagedIndexError("the index was changed by something else");
    this.#inode = statSync(path).ino;
    this.#db = openPrivately(path, asItStands ? 0 : BUSY_TIMEOUT_MS);
    try {
      withDamageCheck(() => this.#db.exec(PRAGMAS));
      if (!asItStands && this.queryValue("PRAGMA user_version") !== 1) this.#create();
    } catch (error) {
      this.#db.close();
      throw error;
    }
  }

  #create(): void {
    // Unlike other statements, changing the journal mode does not wait for a busy database.
    for (let tries = 0; this.queryValue("PRAGMA journal_mode") !== "wal" && tries < 500; tries++) {
      try {
        this.#db.exec("PRAGMA journal_mode = WAL");
      } catch (error) {
        if (!isBusy(error)) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      }
    }
    this.write(() => {
      if (this.queryValue("PRAGMA user_version") === 1) return;
      if (this.queryValue("SELECT count(*) FROM sqlite_schema") !== 0)
        throw new DamagedIndexError("the file is not an ah index");
      this.#db.exec(`${SCHEMA} PRAGMA user_version = 1`);
    });
  }

  /** The caller's row type is trusted, since this program defines every table. */
  #execute<T>(sql: string, use: (statement: Database.Statement<unknown[], never>) => T): T {
    return withDamageCheck(() => {
      const known = this.#statements.get(sql);
      const statement = known ?? this.#db.prepare<unknown[], never>(sql);
      if (!known) this.#statements.set(sql, statement);
      return use(statement);
    });
  }

  /** Returns the id of the row that it inserted, if any. */
  run(sql: string, ...values: unknown[]): number {
    if (!this.inMemory && !this.#db.inTransaction) removeShutdownMarker(this.path);
    return this.#execute(sql, (statement) => Number(statement.run(...values).lastInsertRowid));
  }

  /** Rows as arrays of their columns. */
  queryRows<Row extends unknown[]>(sql: string, ...values: unknown[]): Row[] {
    return this.#execute(sql, (statement) => statement.raw().all(...values));
  }

  queryColumn<T>(sql: string, ...values: unknown[]): T[] {
    return this.#execute(sql, (statement) => statement.pluck().all(...values));
  }

  queryValue<T>(sql: string, ...values: unknown[]): T | undefined {
    return this.#execute(sql, (statement) => statement.pluck().get(...values));
  }

  /** Parses a value that is a JSON array. Without a row, the list is empty. */
  queryJsonList<T>(sql: string, ...values: unknown[]): T[] {
    return JSON.parse(this.queryValue<string>(sql, ...values) ?? "[]");
  }

  write<T>(work: () => T): T {
    if (!this.inMemory) removeShutdownMarker(this.path);
    return this.#db.transaction(work).immediate();
  }

  /** Writes for each item, all in one transaction. */
  writeEach<T>(items: Iterable<T>, work: (item: T) => void): void {
    this.write(() => {
      for (const item of items) work(item);
    });
  }

  /** Runs `work` in a read transaction, so that it sees one consistent state. */
  withSnapshot<T>(work: () => T): T {
    return this.#db.inTransaction ? work() : this.#db.transaction(work).deferred();
  }

  /** Begins a read transaction: until it ends, the connection sees the index as of its next read. */
  beginRead(): void {
    this.#db.exec("BEGIN");
  }

  endRead(): void {
    if (this.#db.inTransaction) this.#db.exec("COMMIT");
  }

  get isOpen(): boolean {
    return this.#db.open;
  }

  /** Changes whenever another connection has written. */
  get version(): number {
    return this.queryValue("PRAGMA data_version") ?? 0;
  }

  /** Whether the file was deleted or rebuilt, which leaves this connection on a stale file. */
  get replaced(): boolean {
    if (this.inMemory) return false;
    const stats = statSync(this.path, { throwIfNoEntry: false });
    return stats?.ino !== this.#inode || stats.size === 0;
  }

  close(): void {
    this.#db.close();
    if (!this.inMemory && !this.replaced) writeShutdownMarker(this.path);
  }
}
