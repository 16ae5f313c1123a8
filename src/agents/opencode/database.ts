import { asRecord, asRecords, asText, asTime, isRecord, type Json } from "../../model/json.ts";
import { type DatabaseReader, parseJsonColumn } from "../shared/database.ts";
import { type SessionSchema, SessionTables } from "../shared/session-tables.ts";
import { filterOldSessions, hasVersion2, UNRESUMABLE } from "./generations.ts";
import { type OpencodeMessage, readOpencodeTranscript } from "./transcript.ts";
import { findUnlistedUsage, selectRows, TOTAL_COLUMNS, toMessages } from "./version2.ts";

/** Parts are updated in place, without their session's row. */
const buildChecksumQuery = (table: string) =>
  `SELECT session_id AS id, count(*), total(time_updated), total(octet_length(data)) AS size FROM ${table} GROUP BY 1`;

function* selectMessages(tables: DatabaseReader, id: string): Generator<Json> {
  const messages = "SELECT id, time_created, data FROM message WHERE session_id = ? ORDER BY time_created, id";
  for (const message of tables.queryRows(messages, id)) {
    const parts = [...tables.queryRows("SELECT id, data FROM part WHERE message_id = ? ORDER BY id", message.id)];
    yield { ...message, parts };
  }
}

function* readMessages(found: Iterable<Json>): Generator<OpencodeMessage> {
  for (const { id, time_created, data, parts } of found) {
    const info = parseJsonColumn(data);
    yield {
      info: isRecord(info) ? { time: { created: time_created }, ...info, id } : undefined,
      parts: asRecords(parts).map((part) => parseJsonColumn(part.data)),
    };
  }
}

/** A fork of version 1 has no link to its source, but its copies keep their times. The last copy was first written in the source. */
function findForkSource(row: Json, tables: DatabaseReader, sessions: string, messages: string) {
  // A copy that `ah` made may be in another folder, so it names its source.
  const named = asText(asRecord(parseJsonColumn(row.metadata)).forkedFrom);
  if (named) return named;
  const lastCopy = `SELECT max(time_created) AS at FROM ${messages} WHERE session_id = ? AND time_created < ?`;
  const at = asTime(tables.queryRow(lastCopy, row.id, row.time_created)?.at);
  if (at === null) return undefined;
  const holder = `SELECT id FROM ${sessions} AS holder WHERE directory = ? AND time_created <= ?
    AND EXISTS (SELECT 1 FROM ${messages} WHERE session_id = holder.id AND time_created = ?)`;
  return asText(tables.queryRow(holder, row.directory, at, at)?.id);
}

const toSession = (row: Json): Json => ({
  ...row,
  parentID: row.parent_id,
  time: { created: row.time_created, archived: row.time_archived },
  revert: asRecord(parseJsonColumn(row.revert)),
  permission: parseJsonColumn(row.permission),
});

const TIME_COLUMNS = ["time_created", "time_updated", "time_archived"];
const COLUMNS = ["parent_id", "directory", "title", "metadata", "revert", "permission", ...TIME_COLUMNS];

const version1: SessionSchema = {
  table: "session",
  columns: COLUMNS,
  updated: "time_updated",
  filter: filterOldSessions,
  stamps: (tables) => [...["message", "part"].map(buildChecksumQuery), ...(hasVersion2(tables) ? [UNRESUMABLE] : [])],
  rows: selectMessages,
  read(row, found, out, tables) {
    const isUnresumable = hasVersion2(tables) && tables.queryRow(`${UNRESUMABLE} AND id = ?`, row.id) !== undefined;
    const forkedFrom = findForkSource(row, tables, "session", "message");
    out.facts({ forkedFrom, resumable: isUnresumable ? false : undefined });
    readOpencodeTranscript(toSession(row), readMessages(found), out);
  },
};

/** The upgrade leaves out a session's permissions, which tell that `opencode run` started it. */
function findOldPermission({ id }: Json, tables: DatabaseReader): unknown {
  if (!tables.listColumns("session").has("permission")) return undefined;
  return tables.queryRow("SELECT permission FROM session WHERE id = ?", id)?.permission;
}

export const version2: SessionSchema = {
  table: "session_v2",
  columns: [...COLUMNS, "fork_session_id", ...TOTAL_COLUMNS],
  updated: "time_updated",
  stamps: (tables) =>
    ["session_message", "session_part"].filter((name) => tables.listColumns(name).size > 0).map(buildChecksumQuery),
  rows: selectRows,
  read(row, found, out, tables) {
    out.facts({
      forkedFrom: asText(row.fork_session_id) || findForkSource(row, tables, "session_v2", "session_message"),
    });
    const session = toSession({ ...row, permission: row.permission ?? findOldPermission(row, tables) });
    readOpencodeTranscript(session, toMessages(row, found, tables, out), out);
    for (const usage of findUnlistedUsage(row, tables)) out.add(usage);
  },
};

export const opencodeDatabase = new SessionTables(version1, version2);
