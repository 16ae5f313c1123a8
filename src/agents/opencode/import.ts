/** Exports a session's rows, and passes them to the import command of the installed version. */
import { join } from "node:path";
import { asRecords } from "../../model/json.ts";
import type { Importer, ImportMethod, Source, TableRow } from "../agent.ts";
import type { DatabaseReader } from "../shared/database.ts";
import { opencodeDatabase, version2 } from "./database.ts";
import { selectTable, toVersion1Document } from "./version1-document.ts";
import { selectRows } from "./version2.ts";
import { toVersion2Document } from "./version2-document.ts";

/** The columns are named, since others can hold credentials. `share_url` is one: it opens the session to anyone. */
const SESSION_COLUMNS = [
  ...["id", "parent_id", "slug", "directory", "title", "version", "agent", "model", "metadata", "revert", "permission"],
  ...["summary_additions", "summary_deletions", "summary_files", "summary_diffs", "cost"],
  ...["tokens_input", "tokens_output", "tokens_reasoning", "tokens_cache_read", "tokens_cache_write"],
  ...["time_created", "time_updated", "time_archived"],
];

const MESSAGES = `SELECT id, time_created, CAST(data AS TEXT) AS data FROM message WHERE session_id = ?
  ORDER BY time_created, id`;
const PARTS = "SELECT id, message_id, CAST(data AS TEXT) AS data FROM part WHERE message_id = ? ORDER BY id";

const VERSION_2_COLUMNS = [...SESSION_COLUMNS, "time_busy", "time_idle", "idle_outcome"];
const BLOBS = `SELECT hash, mime, data FROM blob WHERE hash IN (SELECT hash FROM blob_ref WHERE session_id = ?)
  ORDER BY hash`;

function* selectVersion1(tables: DatabaseReader, id: string): Generator<TableRow> {
  const session = `SELECT ${tables.buildColumnList("session", SESSION_COLUMNS)} FROM session WHERE id = ?`;
  for (const row of tables.queryRows(session, id)) yield { table: "session", row };
  for (const message of tables.queryRows(MESSAGES, id)) {
    yield { table: "message", row: message };
    for (const row of tables.queryRows(PARTS, message.id)) yield { table: "part", row };
  }
}

function* selectVersion2(tables: DatabaseReader, id: string): Generator<TableRow> {
  const session = `SELECT ${tables.buildColumnList("session_v2", VERSION_2_COLUMNS)} FROM session_v2 WHERE id = ?`;
  for (const row of tables.queryRows(session, id)) yield { table: "session_v2", row };
  for (const { parts, ...message } of selectRows(tables, id)) {
    yield { table: "session_message", row: message };
    for (const row of asRecords(parts)) yield { table: "session_part", row: { ...row, message_id: message.id } };
  }
  for (const { data, ...blob } of tables.listColumns("blob_ref").size > 0 ? tables.queryRows(BLOBS, id) : [])
    if (data instanceof Uint8Array)
      yield { table: "blob", row: { ...blob, base64: Buffer.from(data).toString("base64") } };
}

export const dumpRows = ({ path }: Pick<Source, "path">, write: (row: TableRow) => void) =>
  opencodeDatabase.withSession(path, (schema, _, tables, id) => {
    for (const row of (schema === version2 ? selectVersion2 : selectVersion1)(tables, id)) write(row);
  });

/** An import needs neither the project's plugins nor the network. */
const OFFLINE = [
  "PURE",
  "DISABLE_PROJECT_CONFIG",
  "DISABLE_DEFAULT_PLUGINS",
  "DISABLE_MODELS_FETCH",
  "DISABLE_AUTOUPDATE",
];
const createOfflineEnv = (prefix: string) => Object.fromEntries(OFFLINE.map((name) => [`${prefix}_${name}`, "1"]));

/** Defines the import of version 1 and its forks. `prefix` is the prefix of their environment variables. */
export function defineVersion1Import(versions: string, prefix: string): ImportMethod {
  return {
    versions,
    toDocument(rows) {
      if (selectTable(rows, "session_v2").length > 0)
        throw new Error(`a later version wrote it, which ${versions} cannot import`);
      return JSON.stringify(toVersion1Document(rows));
    },
    command: (file) => ({ args: ["import", file], env: createOfflineEnv(prefix) }),
    redirect: (folder) => ({ [`${prefix}_DB`]: join(folder, "trial.db") }),
  };
}

/** It writes a session in one transaction. `--standalone` keeps it from leaving a background service running. */
const version2Import: ImportMethod = {
  versions: "opencode 2",
  toDocument: (rows) => JSON.stringify(toVersion2Document(rows)),
  command: (file) => ({ args: ["session", "import", "--standalone", file], env: createOfflineEnv("OPENCODE") }),
};

/** Version 1 prints a bare number. */
export const isVersion2 = (version: string) => /^opencode v?\d/m.test(version);

export const importer: Importer = {
  dumpRows,
  chooseMethod: (version) => (isVersion2(version) ? version2Import : defineVersion1Import("opencode 1", "OPENCODE")),
};
