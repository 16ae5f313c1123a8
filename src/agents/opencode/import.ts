/** Keeps a session's rows, and turns them into the document that `opencode import` takes. */
import { join } from "node:path";
import { groupBy } from "../../model/group-by.ts";
import { isRecord, type Json } from "../../model/json.ts";
import type { Importer, TableRow } from "../agent.ts";
import { jsonColumn, readDatabase } from "../shared/database.ts";
import { partsOfPath } from "../shared/folders.ts";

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

const dumpRows: Importer["dumpRows"] = ({ path }, write) => {
  const { file, id } = partsOfPath(path);
  readDatabase(file, (tables) => {
    const session = tables.row(`SELECT ${tables.pick("session", SESSION_COLUMNS)} FROM session WHERE id = ?`, id);
    if (!session) return;
    write({ table: "session", row: session });
    for (const message of tables.rows(MESSAGES, id)) {
      write({ table: "message", row: message });
      for (const row of tables.rows(PARTS, message.id)) write({ table: "part", row });
    }
  });
};

/** The import refuses a null where it allows a field to be missing. */
const dropNulls = (fields: Json): Json =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));

/** The import takes the project and the folder from where it runs. */
function toSessionInfo(stored: Json): Json {
  const row = dropNulls(stored);
  const count = (column: string) => row[column] ?? 0;
  const parse = (column: string) => {
    const value = jsonColumn(row[column]) ?? undefined;
    return isRecord(value) && column !== "metadata" ? dropNulls(value) : value;
  };
  const { id, slug, directory, title, version, agent, cost } = row;
  const hasSummary = ["summary_additions", "summary_deletions", "summary_files"].some((column) => column in row);
  const summary = {
    additions: count("summary_additions"),
    deletions: count("summary_deletions"),
    files: count("summary_files"),
    diffs: parse("summary_diffs"),
  };
  return {
    ...{ id, parentID: row.parent_id, slug, directory, title, version, agent, cost },
    ...Object.fromEntries(["model", "metadata", "revert", "permission"].map((column) => [column, parse(column)])),
    summary: hasSummary ? summary : undefined,
    tokens: {
      input: count("tokens_input"),
      output: count("tokens_output"),
      reasoning: count("tokens_reasoning"),
      cache: { read: count("tokens_cache_read"), write: count("tokens_cache_write") },
    },
    time: { created: row.time_created, updated: row.time_updated, archived: row.time_archived },
  };
}

/** A row that was damaged in the database is left out, as it is when the session is read. */
function expandData({ id, data }: Json, links: Json): Json[] {
  const fields = jsonColumn(data);
  return isRecord(fields) ? [{ ...fields, id, ...links }] : [];
}

function toDocument(rows: readonly TableRow[]): Json {
  const select = (name: string) => rows.flatMap(({ table, row }) => (table === name ? [row] : []));
  const [session = {}] = select("session");
  const sessionID = session.id;
  const parts = groupBy(select("part"), (part) => part.message_id);
  const expandParts = (messageID: unknown) =>
    (parts.get(messageID) ?? []).flatMap((part) => expandData(part, { sessionID, messageID }));
  const messages = select("message").flatMap((message) => expandData(message, { sessionID }));
  return { info: toSessionInfo(session), messages: messages.map((info) => ({ info, parts: expandParts(info.id) })) };
}

/** An import needs neither the project's plugins nor the network. */
const OFFLINE = {
  OPENCODE_PURE: "1",
  OPENCODE_DISABLE_PROJECT_CONFIG: "1",
  OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  OPENCODE_DISABLE_AUTOUPDATE: "1",
};

export const importer: Importer = {
  dumpRows,
  versions: "opencode 1",
  toDocument: (rows) => JSON.stringify(toDocument(rows)),
  command: (file) => ({ args: ["import", file], env: OFFLINE }),
  redirect: (folder) => ({ OPENCODE_DB: join(folder, "opencode.db") }),
};
