import { isRecord, type Json, record, records, text, time } from "../../model/json.ts";
import { jsonColumn, type Tables } from "../shared/database.ts";
import { type Schema, SessionTables } from "../shared/session-tables.ts";
import { filterOldSessions, hasVersion2, STRANDED } from "./generations.ts";
import { type Message, readTranscript } from "./transcript.ts";
import { findUnlistedUsage, selectRows, TOTAL_COLUMNS, toMessages } from "./version2.ts";

/** Parts are updated in place, without their session's row. */
const stampOf = (table: string) =>
  `SELECT session_id AS id, count(*), total(time_updated), total(octet_length(data)) AS size FROM ${table} GROUP BY 1`;

function* rows(tables: Tables, id: string): Generator<Json> {
  const messages = "SELECT id, time_created, data FROM message WHERE session_id = ? ORDER BY time_created, id";
  for (const message of tables.rows(messages, id)) {
    yield {
      ...message,
      parts: [...tables.rows("SELECT id, data FROM part WHERE message_id = ? ORDER BY id", message.id)],
    };
  }
}

function* messagesOf(found: Iterable<Json>): Generator<Message> {
  for (const { id, time_created, data, parts } of found) {
    const info = jsonColumn(data);
    yield {
      info: isRecord(info) ? { time: { created: time_created }, ...info, id } : undefined,
      parts: records(parts).map((part) => jsonColumn(part.data)),
    };
  }
}

type Names = Readonly<{ sessions: string; messages: string }>;

/** A fork of version 1 has no link to its source, but its copies keep their times. The last copy was first written in the source. */
function findForkSource({ id, directory, time_created }: Json, tables: Tables, { sessions, messages }: Names) {
  const lastCopy = `SELECT max(time_created) AS at FROM ${messages} WHERE session_id = ? AND time_created < ?`;
  const at = time(tables.row(lastCopy, id, time_created)?.at);
  if (at === null) return undefined;
  const holder = `SELECT id FROM ${sessions} AS holder WHERE directory = ? AND time_created <= ?
    AND EXISTS (SELECT 1 FROM ${messages} WHERE session_id = holder.id AND time_created = ?)`;
  return text(tables.row(holder, directory, at, at)?.id);
}

const toSession = (row: Json): Json => ({
  ...row,
  parentID: row.parent_id,
  time: { created: row.time_created, archived: row.time_archived },
  revert: record(jsonColumn(row.revert)),
  permission: jsonColumn(row.permission),
});

const COLUMNS = [
  "parent_id",
  "directory",
  "title",
  "revert",
  "permission",
  "time_created",
  "time_updated",
  "time_archived",
];

const version1: Schema = {
  table: "session",
  columns: COLUMNS,
  updated: "time_updated",
  filter: filterOldSessions,
  stamps: (tables) => [...["message", "part"].map(stampOf), ...(hasVersion2(tables) ? [STRANDED] : [])],
  rows,
  read(row, found, out, tables) {
    const isStranded = hasVersion2(tables) && tables.row(`${STRANDED} AND id = ?`, row.id) !== undefined;
    const forkedFrom = findForkSource(row, tables, { sessions: "session", messages: "message" });
    out.facts({ forkedFrom, resumable: isStranded ? false : undefined });
    readTranscript(toSession(row), messagesOf(found), out);
  },
};

/** The upgrade leaves out a session's permissions, which tell that `opencode run` started it. */
function findOldPermission({ id }: Json, tables: Tables): unknown {
  if (!tables.columns("session").has("permission")) return undefined;
  return tables.row("SELECT permission FROM session WHERE id = ?", id)?.permission;
}

export const version2: Schema = {
  table: "session_v2",
  columns: [...COLUMNS, "fork_session_id", ...TOTAL_COLUMNS],
  updated: "time_updated",
  stamps: (tables) => ["session_message", "session_part"].filter((name) => tables.columns(name).size > 0).map(stampOf),
  rows: selectRows,
  read(row, found, out, tables) {
    const names = { sessions: "session_v2", messages: "session_message" };
    out.facts({ forkedFrom: text(row.fork_session_id) || findForkSource(row, tables, names) });
    const session = toSession({ ...row, permission: row.permission ?? findOldPermission(row, tables) });
    readTranscript(session, toMessages(row, found, tables, out), out);
    for (const usage of findUnlistedUsage(row, tables)) out.add(usage);
  },
};

export const database = new SessionTables(version1, version2);
