/** Caches vectors by model and content, in a file that survives rebuilds of the index. It contains no text. */

import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type Database from "better-sqlite3";
import type { Session } from "../model/session.ts";
import { isCorrupt, openPrivately } from "../runtime/sqlite.ts";
import { getCacheKey } from "./prefixes.ts";
import { computeDotProduct, computeNorm, type Vector } from "./vector.ts";

// With no write-ahead log and with secure deletion, a removed row leaves no byte behind.
const SCHEMA = `
PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS vectors (
  id INTEGER PRIMARY KEY, model TEXT NOT NULL, digest TEXT NOT NULL, norm REAL NOT NULL, body BLOB NOT NULL,
  UNIQUE (digest, model)
);
-- stamp is null until every piece has its vector.
CREATE TABLE IF NOT EXISTS sessions (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, stamp TEXT);
CREATE TABLE IF NOT EXISTS pieces (
  session INTEGER, lane INTEGER, digest TEXT, entry INTEGER NOT NULL, PRIMARY KEY (session, lane, digest)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS pieces_by_digest ON pieces (digest);
`;
const BUSY_TIMEOUT_MS = 5000;
const ROWS_AT_A_TIME = 500;

export type PieceLocation = Readonly<{ textKind: number; entry: number; digest: string }>;
/** A piece of the session `key`, with its cosine similarity to a query. */
export type SimilarPiece = PieceLocation & Readonly<{ key: string; similarity: number }>;

export const getVectorsPath = (folder: string) => join(folder, "vectors-1.db");

function removeFile(path: string): void {
  for (const ending of ["-journal", ""]) rmSync(path + ending, { force: true });
}

export class VectorCache {
  readonly #db: Database.Database;
  readonly #model: string;

  private constructor(db: Database.Database, model: string) {
    this.#db = db;
    this.#model = getCacheKey(model);
  }

  /** A damaged file is removed, so that the next use starts afresh. */
  static async use<T>(folder: string, model: string, work: (cache: VectorCache) => Promise<T> | T): Promise<T> {
    const path = getVectorsPath(folder);
    const db = openPrivately(path, BUSY_TIMEOUT_MS);
    try {
      return await work(new VectorCache(db.exec(SCHEMA), model));
    } catch (error) {
      if (!isCorrupt(error)) throw error;
      db.close();
      removeFile(path);
      throw new Error("the cached vectors were damaged, and will be computed again");
    } finally {
      db.close();
    }
  }

  #getStamp({ size, entryCount, modifiedAt }: Session): string {
    return `${size} ${entryCount} ${modifiedAt} ${this.#model}`;
  }

  readStamps(): Map<string, string | null> {
    return new Map(this.#db.prepare<[], [string, string | null]>("SELECT key, stamp FROM sessions").raw().all());
  }

  listUnfinished(sessions: readonly Session[]): Session[] {
    const stamps = this.readStamps();
    return sessions.filter((session) => stamps.get(session.key) !== this.#getStamp(session));
  }

  write(work: () => void): void {
    this.#db.transaction(work).immediate();
  }

  /** Replaces the list of a session's pieces. */
  replacePieces(key: string, pieces: readonly PieceLocation[]): void {
    const id = this.#db
      .prepare("INSERT INTO sessions (key) VALUES (?) ON CONFLICT DO UPDATE SET stamp = NULL RETURNING id")
      .pluck()
      .get(key);
    this.#db.prepare("DELETE FROM pieces WHERE session = ?").run(id);
    const insert = this.#db.prepare("INSERT OR IGNORE INTO pieces VALUES (?, ?, ?, ?)");
    for (const { textKind, digest, entry } of pieces) insert.run(id, textKind, digest, entry);
  }

  finish(session: Session): void {
    this.#db.prepare("UPDATE sessions SET stamp = ? WHERE key = ?").run(this.#getStamp(session), session.key);
  }

  listUncached<T extends { digest: string }>(pieces: readonly T[]): T[] {
    const find = this.#db.prepare("SELECT 1 FROM vectors WHERE digest = ? AND model = ?");
    const distinct = new Map(pieces.map((piece) => [piece.digest, piece]));
    return [...distinct.values()].filter(({ digest }) => !find.get(digest, this.#model));
  }

  #checkLength({ length }: Vector): void {
    const known = this.#db.prepare("SELECT length(body) FROM vectors WHERE model = ? LIMIT 1").pluck().get(this.#model);
    if (known === undefined || known === length) return;
    throw new Error(
      `the server's vectors have ${length} numbers and the cached ones ${known}. If the model was replaced, delete ${this.#db.name}`,
    );
  }

  add(digests: readonly string[], vectors: readonly Vector[]): void {
    if (vectors[0]) this.#checkLength(vectors[0]);
    const insert = this.#db.prepare("INSERT OR IGNORE INTO vectors (model, digest, norm, body) VALUES (?, ?, ?, ?)");
    for (const [i, vector] of vectors.entries()) insert.run(this.#model, digests[i], computeNorm(vector), vector);
  }

  /** Removes these sessions, and every vector that no session uses any more. */
  prune(keys: readonly string[]): void {
    this.write(() => {
      for (const key of keys) {
        this.#db.prepare("DELETE FROM pieces WHERE session = (SELECT id FROM sessions WHERE key = ?)").run(key);
        this.#db.prepare("DELETE FROM sessions WHERE key = ?").run(key);
      }
      this.#db.exec("DELETE FROM vectors WHERE NOT EXISTS (SELECT 1 FROM pieces WHERE digest = vectors.digest)");
    });
  }

  /** Yields the pieces with a similarity of `least` or more, in batches. No lock is held between batches. */
  *findSimilar(query: Vector, least: number): Generator<SimilarPiece[]> {
    this.#checkLength(query);
    const norm = computeNorm(query);
    const page = this.#db
      .prepare<[number, string], [number, string, number, Buffer]>(
        `SELECT id, digest, norm, body FROM vectors WHERE id > ? AND model = ? ORDER BY id LIMIT ${ROWS_AT_A_TIME}`,
      )
      .raw();
    const places = this.#db.prepare<[string], Omit<SimilarPiece, "similarity">>(
      "SELECT key, lane AS textKind, entry, digest FROM pieces JOIN sessions ON id = session WHERE digest = ?",
    );
    for (let after: number | undefined = 0; after !== undefined; ) {
      const from: number = after;
      yield this.#db.transaction(() => {
        const rows = page.all(from, this.#model);
        after = rows.at(-1)?.[0];
        return rows.flatMap(([, digest, its, body]) => {
          const similarity =
            computeDotProduct(query, new Int8Array(body.buffer, body.byteOffset, body.length)) / (norm * its);
          return similarity >= least ? places.all(digest).map((place) => ({ ...place, similarity })) : [];
        });
      })();
    }
  }
}

/** Runs even if semantic search is now off. A file that cannot be updated is deleted. */
export async function forgetVectors(folder: string, keys: readonly string[]): Promise<void> {
  const path = getVectorsPath(folder);
  // A session whose folder has moved also has vectors under its old key.
  const stripRoot = (key: string) => key.replace(/\n.*\n/, "\n");
  const names = new Set(keys.map(stripRoot));
  const prune = (cache: VectorCache) =>
    cache.prune([...keys, ...[...cache.readStamps().keys()].filter((key) => names.has(stripRoot(key)))]);
  if (existsSync(path)) await VectorCache.use(folder, "", prune).catch(() => removeFile(path));
}
