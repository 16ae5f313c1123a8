/** A database with a table of sessions, and tables of their messages. */
import { hash } from "node:crypto";
import { asNumber, asText, asTime, type Json } from "../../model/json.ts";
import type { Session } from "../../model/session.ts";
import type { Recorder, Source } from "../agent.ts";
import { type DatabaseReader, readDatabase } from "./database.ts";
import { joinSessionPath, splitSessionPath } from "./source-paths.ts";
import type { FileInfo, TrackedFs } from "./tracked-fs.ts";

export type SessionSchema = Readonly<{
  table: string;
  /** The column of a session's id, unless that is `id`. */
  id?: string;
  /** The only columns of that table that are ever selected, since others can hold credentials. */
  columns: readonly string[];
  /** The column that holds the time of a session's last change. */
  updated: string;
  /** An SQL condition for the rows of that table that are sessions. Without it, all are. */
  filter?(tables: DatabaseReader): string;
  /** Queries whose rows change whenever a session's messages do. Each gives the session's `id`, and may give a `size`. */
  stamps(tables: DatabaseReader): string[];
  /** The rows that belong to a session, in order. */
  rows(tables: DatabaseReader, id: string): Iterable<Json>;
  read(session: Json, rows: Iterable<Json>, out: Recorder, tables: DatabaseReader): void;
}>;

type ListedSession = [id: string, fingerprint: string, size: number, modifiedAt: number];

/** SQLite's dates are in UTC but have no time zone suffix. */
export function parseUtcTime(value: unknown): number | null {
  const unmarked = typeof value === "string" && /^\d{4}-\d\d-\d\d[ T][\d:.]+$/.test(value);
  return asTime(unmarked ? `${value.replace(" ", "T")}Z` : value);
}

export const computeJsonChecksum = (value: unknown) => hash("sha1", JSON.stringify(value), "base64url").slice(0, 16);

/** Keeps the first source for each key. */
export function dedupeSources(sources: readonly Source[]): Source[] {
  const seen = new Set<string>();
  return sources.filter(({ key }) => !seen.has(key) && seen.add(key));
}

function selectSessions({ table, id = "id", columns, filter }: SessionSchema, tables: DatabaseReader): string {
  return `SELECT ${id} AS id, ${tables.buildColumnList(table, columns)} FROM ${table} WHERE (${filter?.(tables) ?? 1})`;
}

function listSessions(schema: SessionSchema, tables: DatabaseReader, modifiedAt: number): ListedSession[] {
  const listed = new Map<unknown, ListedSession>();
  for (const row of tables.queryRows(selectSessions(schema, tables))) {
    const id = asText(row.id);
    if (id) listed.set(id, [id, computeJsonChecksum(row), 0, parseUtcTime(row[schema.updated]) ?? modifiedAt]);
  }
  for (const query of listed.size > 0 ? schema.stamps(tables) : []) {
    for (const row of tables.queryRows(query)) {
      const session = listed.get(row.id);
      if (!session) continue;
      session[1] = computeJsonChecksum([session[1], row]);
      session[2] += asNumber(row.size) ?? 0;
    }
  }
  return [...listed.values()];
}

export class SessionTables {
  readonly #schemas: readonly SessionSchema[];

  /** A database may hold several generations of tables. The first schema that has a session wins. */
  constructor(...schemas: SessionSchema[]) {
    this.#schemas = schemas;
  }

  /** If no table exists, all schemas are returned, so that the query fails with an error that names the missing table. */
  #findSchemas(tables: DatabaseReader): readonly SessionSchema[] {
    const present = this.#schemas.filter(({ table }) => tables.listColumns(table).size > 0);
    return present.length > 0 ? present : this.#schemas;
  }

  #list(tables: DatabaseReader, modifiedAt: number): ListedSession[] {
    const listed = this.#findSchemas(tables).flatMap((schema) => listSessions(schema, tables, modifiedAt));
    const seen = new Set<string>();
    return listed.filter(([id]) => !seen.has(id) && seen.add(id));
  }

  /** Returns undefined if the session at this path is gone. */
  withSession<T>(
    path: string,
    work: (schema: SessionSchema, session: Json, tables: DatabaseReader, id: string) => T,
  ): T | undefined {
    const { file, id } = splitSessionPath(path);
    return readDatabase(file, (tables) => {
      for (const schema of this.#findSchemas(tables)) {
        const session = tables.queryRow(`${selectSessions(schema, tables)} AND ${schema.id ?? "id"} = ?`, id);
        if (session) return work(schema, session, tables, id);
      }
      return undefined;
    });
  }

  /** Their keys are the sessions' ids. */
  sources(file: string, disk: TrackedFs): Source[] {
    const load = ({ modifiedAt }: FileInfo) => readDatabase(file, (tables) => this.#list(tables, modifiedAt));
    const listed = disk.remember(file, load, true);
    return (listed ?? []).map(([key, fingerprint, size, modifiedAt]) => {
      return { key, path: joinSessionPath(file, key), fingerprint, size, modifiedAt };
    });
  }

  /** A pattern can match two databases that use the same ids. */
  sourcesInFile(file: string, disk: TrackedFs): Source[] {
    return this.sources(file, disk).map((source) => ({ ...source, key: source.path }));
  }

  read({ path }: Source, out: Recorder): undefined {
    this.withSession(path, (schema, session, tables, id) => schema.read(session, schema.rows(tables, id), out, tables));
  }

  raw({ path }: Session): string[] {
    const rows = this.withSession(path, (schema, session, tables, id) => [session, ...schema.rows(tables, id)]);
    return rows?.map((row) => `${JSON.stringify(row)}\n`) ?? [];
  }
}
