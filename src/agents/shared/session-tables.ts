/** A database with a table of sessions, and tables of their messages. */
import { hash } from "node:crypto";
import { type Json, number, text, time } from "../../model/json.ts";
import type { Session } from "../../model/session.ts";
import type { Recorder, Source } from "../agent.ts";
import { readDatabase, type Tables } from "./database.ts";
import { partsOfPath, pathInside } from "./source-paths.ts";
import type { Disk, FileInfo } from "./tracked-fs.ts";

export type Schema = Readonly<{
  table: string;
  /** The column of a session's id, unless that is `id`. */
  id?: string;
  /** The only columns of that table that are ever selected, since others can hold credentials. */
  columns: readonly string[];
  /** The column that holds the time of a session's last change. */
  updated: string;
  /** An SQL condition for the rows of that table that are sessions. Without it, all are. */
  filter?(tables: Tables): string;
  /** Queries whose rows change whenever a session's messages do. Each gives the session's `id`, and may give a `size`. */
  stamps(tables: Tables): string[];
  /** The rows that belong to a session, in order. */
  rows(tables: Tables, id: string): Iterable<Json>;
  read(session: Json, rows: Iterable<Json>, out: Recorder, tables: Tables): void;
}>;

type Listed = [id: string, fingerprint: string, size: number, modifiedAt: number];

/** SQLite's dates are in UTC but have no time zone suffix. */
export function utcTime(value: unknown): number | null {
  const unmarked = typeof value === "string" && /^\d{4}-\d\d-\d\d[ T][\d:.]+$/.test(value);
  return time(unmarked ? `${value.replace(" ", "T")}Z` : value);
}

export const digestOf = (value: unknown) => hash("sha1", JSON.stringify(value), "base64url").slice(0, 16);

/** Keeps the first source for each key. */
export function firstOfEach(sources: readonly Source[]): Source[] {
  const seen = new Set<string>();
  return sources.filter(({ key }) => !seen.has(key) && seen.add(key));
}

function selectSessions({ table, id = "id", columns, filter }: Schema, tables: Tables): string {
  return `SELECT ${id} AS id, ${tables.pick(table, columns)} FROM ${table} WHERE (${filter?.(tables) ?? 1})`;
}

function listSessions(schema: Schema, tables: Tables, modifiedAt: number): Listed[] {
  const listed = new Map<unknown, Listed>();
  for (const row of tables.rows(selectSessions(schema, tables))) {
    const id = text(row.id);
    if (id) listed.set(id, [id, digestOf(row), 0, utcTime(row[schema.updated]) ?? modifiedAt]);
  }
  for (const query of listed.size > 0 ? schema.stamps(tables) : []) {
    for (const row of tables.rows(query)) {
      const session = listed.get(row.id);
      if (!session) continue;
      session[1] = digestOf([session[1], row]);
      session[2] += number(row.size) ?? 0;
    }
  }
  return [...listed.values()];
}

export class SessionTables {
  readonly #schemas: readonly Schema[];

  /** A database may hold several generations of tables. The first schema that has a session wins. */
  constructor(...schemas: Schema[]) {
    this.#schemas = schemas;
  }

  /** If no table exists, all schemas are returned, so that the query fails with an error that names the missing table. */
  #findSchemas(tables: Tables): readonly Schema[] {
    const present = this.#schemas.filter(({ table }) => tables.columns(table).size > 0);
    return present.length > 0 ? present : this.#schemas;
  }

  #list(tables: Tables, modifiedAt: number): Listed[] {
    const listed = this.#findSchemas(tables).flatMap((schema) => listSessions(schema, tables, modifiedAt));
    const seen = new Set<string>();
    return listed.filter(([id]) => !seen.has(id) && seen.add(id));
  }

  /** Returns undefined if the session at this path is gone. */
  withSession<T>(path: string, work: (schema: Schema, session: Json, tables: Tables, id: string) => T): T | undefined {
    const { file, id } = partsOfPath(path);
    return readDatabase(file, (tables) => {
      for (const schema of this.#findSchemas(tables)) {
        const session = tables.row(`${selectSessions(schema, tables)} AND ${schema.id ?? "id"} = ?`, id);
        if (session) return work(schema, session, tables, id);
      }
      return undefined;
    });
  }

  /** Their keys are the sessions' ids. */
  sources(file: string, disk: Disk): Source[] {
    const look = ({ modifiedAt }: FileInfo) => readDatabase(file, (tables) => this.#list(tables, modifiedAt));
    const listed = disk.remember(file, look, true);
    return (listed ?? []).map(([key, fingerprint, size, modifiedAt]) => {
      return { key, path: pathInside(file, key), fingerprint, size, modifiedAt };
    });
  }

  /** A pattern can match two databases that use the same ids. */
  sourcesInFile(file: string, disk: Disk): Source[] {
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
