/** Maps the stored fields of a session to the columns of the table `sessions`. */
import { runInThisContext } from "node:vm";
import type { Session } from "../model/session.ts";
import {
  COMPUTED_FIELDS,
  type FieldKind,
  REPORTED_FIELDS,
  STORED_FIELDS,
  toSnakeCase,
} from "../model/session-fields.ts";

/** `decode` is JavaScript that turns the column's value, `$`, into the field's value. */
type ColumnType = Readonly<{ sql: string; decode?: string; encode?(value: unknown): unknown }>;

const COLUMN_TYPES: Readonly<Record<FieldKind, ColumnType>> = {
  text: { sql: "TEXT NOT NULL" },
  nullableText: { sql: "TEXT" },
  optionalText: { sql: "TEXT", decode: "$ ?? undefined" },
  commonText: { sql: "TEXT", decode: "intern($)" },
  texts: {
    sql: "TEXT",
    decode: "$ ? JSON.parse($) : none",
    encode: (value) => (Array.isArray(value) && value.length > 0 ? JSON.stringify(value) : null),
  },
  flag: { sql: "INTEGER NOT NULL", decode: "$ > 0", encode: (value) => (value ? 1 : 0) },
  count: { sql: "INTEGER NOT NULL DEFAULT 0" },
  time: { sql: "INTEGER NOT NULL" },
  nullableTime: { sql: "INTEGER" },
  tokens: { sql: "INTEGER" },
  ending: { sql: "TEXT NOT NULL" },
  awaited: { sql: "TEXT" },
};

const COLUMNS = Object.entries(STORED_FIELDS).map(([field, kind]) => ({
  field,
  name: toSnakeCase(field),
  ...COLUMN_TYPES[kind],
}));

export const COLUMN_DEFINITIONS = COLUMNS.map(({ name, sql }) => `${name} ${sql}`).join(", ");

const WRITTEN = COLUMNS.filter(({ field }) => field in REPORTED_FIELDS || field in COMPUTED_FIELDS);
export const WRITTEN_COLUMNS = WRITTEN.map(({ name }) => name);

/** Returns the values of `WRITTEN_COLUMNS`. */
export function encodeSession(session: Readonly<Record<string, unknown>>): unknown[] {
  return WRITTEN.map(({ field, encode }) => (encode ? encode(session[field]) : (session[field] ?? null)));
}

export const SELECTED_COLUMNS = [
  ...["source", "key", "path"],
  // A copy that its agent did not mark as a fork is one all the same.
  ...COLUMNS.map(({ name }) => (name === "forked_from" ? "coalesce(forked_from, copied_from)" : `sessions.${name}`)),
].join(", ");

/**
 * Makes a session from the values of `SELECTED_COLUMNS`. `intern` returns one string for all that are equal, and `none`
 * is the empty list that all sessions share.
 */
export const decodeSession: (
  row: readonly unknown[],
  root: Readonly<{ agent: string; plugin?: string; path: string }>,
  intern: (text: string | null) => string | null,
  none: readonly string[],
) => Session =
  // The function is compiled from the table, because V8 builds an object literal several times faster than it adds
  // fields in a loop, and in less memory. No outside data is part of this code.
  runInThisContext(`(row, root, intern, none) => ({
    key: root.agent + "\\n" + root.path + "\\n" + row[1], row: row[0], path: row[2],
    agent: root.agent, plugin: root.plugin, root: root.path,
    ${COLUMNS.map(({ field, decode = "$" }, at) => `${field}: ${decode.replaceAll("$", `row[${at + 3}]`)}`)}
  })`);
