import { isRecord, type Json, record, records, text, time } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";
import { jsonColumn, type Tables } from "../shared/database.ts";
import { SessionTables } from "../shared/session-tables.ts";
import { type Message, readTranscript } from "./transcript.ts";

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

/** A fork has no link to its source, but its copies keep their times. The last copy was first written in the source. */
function sourceOfFork({ id, directory, time_created }: Json, tables: Tables): string | undefined {
  const lastCopy = "SELECT max(time_created) AS at FROM message WHERE session_id = ? AND time_created < ?";
  const at = time(tables.row(lastCopy, id, time_created)?.at);
  if (at === null) return undefined;
  const holder = `SELECT id FROM session WHERE directory = ? AND time_created <= ?
    AND EXISTS (SELECT 1 FROM message WHERE session_id = session.id AND message.time_created = ?)`;
  return text(tables.row(holder, directory, at, at)?.id);
}

function read(row: Json, found: Iterable<Json>, out: Recorder, tables: Tables): void {
  out.facts({ forkedFrom: sourceOfFork(row, tables) });
  const session = {
    ...row,
    parentID: row.parent_id,
    time: { created: row.time_created, archived: row.time_archived },
    revert: record(jsonColumn(row.revert)),
    permission: jsonColumn(row.permission),
  };
  readTranscript(session, messagesOf(found), out);
}

export const database = new SessionTables({
  table: "session",
  columns: ["parent_id", "directory", "title", "revert", "permission", "time_created", "time_updated", "time_archived"],
  updated: "time_updated",
  stamps: () => ["message", "part"].map(stampOf),
  rows,
  read,
});
