/** The database of one of OpenClaw's agents. It also holds logins, so only the tables named here are read. */
import { basename, dirname, join } from "node:path";
import { asRecord, asText, isRecord, type Json, parseJson } from "../../model/json.ts";
import type { SessionFacts } from "../../model/session.ts";
import type { Recorder } from "../agent.ts";
import type { VisitRecords } from "../pi/read.ts";
import { type DatabaseReader, parseJsonColumn } from "../shared/database.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import { SessionTables } from "../shared/session-tables.ts";
import { TrackedFs } from "../shared/tracked-fs.ts";
import { decompressText } from "../shared/zstd.ts";
import { describeKey, readOpenclawTranscript } from "./records.ts";

const COLD = "session_transcript_cold_archives";
const NODE_COLUMNS = ["current_session_id", "label", "display_name", "archived_at", "fork_source_session_id"];
/** A session that began for one of these reasons starts with a copy of the one before it. */
const COPYING_REASONS = new Set<unknown>(["rewind", "switch", "recovery", "compaction"]);

const hasColdStorage = (tables: DatabaseReader) => tables.listColumns(COLD).size > 0;
const findAgentFolder = (tables: DatabaseReader) =>
  dirname(dirname(asText(tables.queryRow("PRAGMA database_list")?.file) ?? ""));

/** The rows that were moved out of the table into a compressed archive, which is a column or a file. */
function listColdRows(tables: DatabaseReader, id: string): Json[] {
  const select = `SELECT archive_name, archive_blob FROM ${COLD} WHERE session_id = ?`;
  const archive = hasColdStorage(tables) && tables.queryRow(select, id);
  if (!archive) return [];
  const text = decompressText(archive.archive_blob);
  const lines = text?.split("\n").map((line) => asRecord(parseJson(line))) ?? [];
  if (lines.length === 0) {
    const path = join(findAgentFolder(tables), "sessions", "cold", basename(String(archive.archive_name)));
    if (!new TrackedFs().isFile(path)) throw new Error("its archive in cold storage is missing");
    readRecords(path, UNCOUNTED, (line) => void lines.push(line));
  }
  return lines.flatMap(({ kind, row }) => (kind === "event" ? [asRecord(row)] : []));
}

/** A record that cannot be read is undefined. */
function* listRecords(tables: DatabaseReader, id: string): Generator<Json | undefined> {
  const columns = tables.buildColumnList("transcript_events", ["event_json", "event_zstd"]);
  const select = `SELECT ${columns} FROM transcript_events WHERE session_id = ? ORDER BY seq`;
  const parse = ({ event_json, event_zstd }: Json) => {
    const value = parseJsonColumn(event_json ?? decompressText(event_zstd));
    return isRecord(value) ? value : undefined;
  };
  for (const row of listColdRows(tables, id)) yield parse(row);
  for (const row of tables.queryRows(select, id)) yield parse(row);
}

/** A parent is referenced by its key, which can have had several sessions in sequence. */
function findParent({ spawned_by, created_at }: Json, tables: DatabaseReader): string | undefined {
  const select = `SELECT session_id FROM session_windows WHERE session_key = ?
    ORDER BY created_at <= ? DESC, created_at DESC`;
  return asText(spawned_by) && asText(tables.queryRow(select, spawned_by, created_at)?.session_id);
}

function readFacts(session: Json, tables: DatabaseReader): SessionFacts {
  const select = `SELECT ${tables.buildColumnList("session_nodes", NODE_COLUMNS)} FROM session_nodes WHERE session_key = ?`;
  const node = asRecord(tables.queryRow(select, session.session_key));
  const byKey = describeKey(session.session_key, basename(findAgentFolder(tables)));
  const isCurrent = node.current_session_id === session.id;
  const isFirst = session.reason === "fork" || !session.previous_session_id;
  const copied = COPYING_REASONS.has(session.reason) ? session.previous_session_id : undefined;
  return {
    ...byKey,
    id: asText(session.id),
    parentId: (byKey.subagent && findParent(session, tables)) || undefined,
    forkedFrom: asText(isFirst ? node.fork_source_session_id : copied) || undefined,
    title:
      (isCurrent && (asText(node.label) || asText(node.display_name))) || asText(session.display_name) || undefined,
    archived: Boolean(node.archived_at),
    // Resuming uses the key, and so reaches only the key's current session.
    resumable: isCurrent && byKey.projectRaw !== undefined,
  };
}

function read(session: Json, _rows: Iterable<Json>, out: Recorder, tables: DatabaseReader): void {
  const facts = readFacts(session, tables);
  const visitRecords: VisitRecords = (counter, visit) => {
    for (const row of listRecords(tables, String(session.id))) {
      if (!row) counter.skip();
      else {
        counter.count?.(row);
        visit(row);
      }
    }
  };
  out.facts(facts);
  readOpenclawTranscript(visitRecords, facts, out);
  // The header of a copied transcript may still name the session that it came from.
  out.facts({ id: facts.id });
}

export const openclawDatabase = new SessionTables({
  table: "session_windows",
  id: "session_id",
  columns: [
    ...["session_key", "previous_session_id", "reason", "spawned_by", "display_name"],
    ...["created_at", "updated_at", "transcript_updated_at"],
  ],
  updated: "updated_at",
  stamps: (tables) => [
    `SELECT session_id AS id, node.* FROM session_windows JOIN
      (SELECT session_key, ${tables.buildColumnList("session_nodes", NODE_COLUMNS)} FROM session_nodes) AS node USING (session_key)`,
    `SELECT session_id AS id, max(seq), count(*), total(octet_length(event_json))
      ${tables.listColumns("transcript_events").has("event_zstd") ? "+ total(octet_length(event_zstd))" : ""} AS size
      FROM transcript_events GROUP BY session_id`,
    ...(hasColdStorage(tables) ? [`SELECT session_id AS id, archive_name FROM ${COLD}`] : []),
  ],
  rows: function* (tables, id) {
    for (const row of listRecords(tables, id)) if (row) yield row;
  },
  read,
});
