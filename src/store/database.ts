import { existsSync, statSync } from "node:fs";
import type Database from "better-sqlite3";
import { errorCode, reasonOf } from "../model/user-error.ts";
import { createPrivately, isBusy, isCorrupt, openDatabase, openPrivately } from "../runtime/sqlite.ts";
import { isSealBroken, removeSeal, sealIfClosed } from "./clean-shutdown.ts";
import { SCHEMA } from "./schema.ts";

/** A transaction holds the file for a fraction of a second, so this is only reached if a writer was stopped in one. */
const BUSY_TIMEOUT_MS = 60_000;

/** Enough for about 1 GB of history. */
export const MAX_IN_MEMORY_BYTES = 300e6;

export class DamagedIndex extends Error {}

export function isDamage(error: unknown): boolean {
  return error instanceof DamagedIndex || isCorrupt(error);
}

/** Our statements fit our tables, so these complaints mean that the file holds something else. */
function blamingFile<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    const code = errorCode(error) ?? "";
    const foreign = code === "SQLITE_ERROR" && /no such (table|column)|JSON|file format/.test(reasonOf(error));
    const contradicts = /^SQLITE_CONSTRAINT_(PRIMARYKEY|UNIQUE)/.test(code);
    throw foreign || contradicts ? new DamagedIndex(reasonOf(error)) : error;
  }
}

type OpenOptions = Readonly<{
  /** Fail where it would otherwise wait for another process, or make the tables. */
  asItStands?: boolean;
  inMemory?: boolean;
  /** Copies rows into an index in memory, which another connection of this process reaches at this URI. */
  fill?(uri: string): void;
}>;

let memoryIndexCount = 0;

/** One connection to the index. */
export class Index {
  readonly path: string;
  /** It stands in for the file at `path`, which cannot be written. No other connection sees it. */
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
      if (this.value("SELECT count(*) FROM sqlite_schema") === 0) this.#db.exec(SCHEMA);
      this.#db.pragma(`max_page_count = ${Math.floor(MAX_IN_MEMORY_BYTES / Number(this.value("PRAGMA page_size")))}`);
      this.#inode = 0;
      return;
    }
    createPrivately(path);
    // A new index has its first page before it has side files. Whoever still holds these would keep us waiting.
    if (existsSync(`${path}-shm`) && statSync(path).size === 0) throw new DamagedIndex("the index was emptied");
    if (isSealBroken(path)) throw new DamagedIndex("the index was changed by something else");
    this.#inode = statSync(path).ino;
    this.#db = openPrivately(path, asItStands ? 0 : BUSY_TIMEOUT_MS);
    try {
      blamingFile(() =>
        this.#db.exec("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -8000; PRAGMA temp_store = MEMORY"),
      );
      this.#db.exec("PRAGMA wal_autocheckpoint = 16000; PRAGMA journal_size_limit = 4000000");
      if (!asItStands && this.value("PRAGMA user_version") !== 1) this.#create();
    } catch (error) {
      this.#db.close();
      throw error;
    }
  }

  #create(): void {
    // Changing the journal mode does not wait for others as other statements do.
    for (let tries = 0; this.value("PRAGMA journal_mode") !== "wal" && tries < 500; tries++) {
      try {
        this.#db.exec("PRAGMA journal_mode = WAL");
      } catch (error) {
        if (!isBusy(error)) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      }
    }
    this.write(() => {
      if (this.value("PRAGMA user_version") === 1) return;
      if (this.value("SELECT count(*) FROM sqlite_schema") !== 0) throw new DamagedIndex("not an index of ours");
      this.#db.exec(`${SCHEMA} PRAGMA user_version = 1`);
    });
  }

  /** The row type is the caller's word: every table is our own. */
  #statement(sql: string): Database.Statement<unknown[], never> {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#db.prepare<unknown[], never>(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  /** Gives the id of the row that it inserted, if any. */
  run(sql: string, ...values: unknown[]): number {
    if (!this.inMemory && !this.#db.inTransaction) removeSeal(this.path);
    return blamingFile(() => Number(this.#statement(sql).run(...values).lastInsertRowid));
  }

  /** Rows as arrays of their columns. */
  rows<Row extends unknown[]>(sql: string, ...values: unknown[]): Row[] {
    return blamingFile(() =>
      this.#statement(sql)
        .raw()
        .all(...values),
    );
  }

  column<T>(sql: string, ...values: unknown[]): T[] {
    return blamingFile(() =>
      this.#statement(sql)
        .pluck()
        .all(...values),
    );
  }

  value<T>(sql: string, ...values: unknown[]): T | undefined {
    return blamingFile(() =>
      this.#statement(sql)
        .pluck()
        .get(...values),
    );
  }

  write<T>(work: () => T): T {
    if (!this.inMemory) removeSeal(this.path);
    return this.#db.transaction(work).immediate();
  }

  /** Everything that `work` reads comes from one moment. */
  snapshot<T>(work: () => T): T {
    return this.#db.transaction(work).deferred();
  }

  /** From now until it is closed, this connection sees the index as it is at its next read. */
  freeze(): void {
    this.#db.exec("BEGIN");
  }

  thaw(): void {
    if (this.#db.inTransaction) this.#db.exec("COMMIT");
  }

  get isOpen(): boolean {
    return this.#db.open;
  }

  /** Changes whenever another connection has written. */
  get version(): number {
    return this.value("PRAGMA data_version") ?? 0;
  }

  /** The file was deleted or rebuilt, so this connection reads what is no longer the index. */
  get replaced(): boolean {
    if (this.inMemory) return false;
    const stats = statSync(this.path, { throwIfNoEntry: false });
    return stats?.ino !== this.#inode || stats.size === 0;
  }

  close(): void {
    this.#db.close();
    if (!this.inMemory && !this.replaced) sealIfClosed(this.path);
  }
}
