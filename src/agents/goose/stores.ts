import { basename } from "node:path";
import type { Time, Usage } from "../../model/event.ts";
import { asNumber, asRecord, asText, type Json } from "../../model/json.ts";
import type { SessionFacts } from "../../model/session.ts";
import type { Recorder } from "../agent.ts";
import { type DatabaseReader, parseJsonColumn } from "../shared/database.ts";
import { createUsage, subtractCached } from "../shared/events.ts";
import { readRecords } from "../shared/lines.ts";
import { parseUtcTime, SessionTables } from "../shared/session-tables.ts";
import { parseGooseMessage } from "./messages.ts";

const COUNTS = ["input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"];
/** The same names without this prefix hold the last request only. */
const TOTAL = "accumulated_";
const hasLedger = (tables: DatabaseReader) => tables.listColumns("usage_ledger").size > 0;

function parseFacts(session: Json): SessionFacts {
  const parentId = asText(session.parent_session_id) || undefined;
  return {
    id: asText(session.id),
    parentId,
    subagent: parentId !== undefined || session.session_type === "sub_agent",
    cwd: asText(session.working_dir) || undefined,
    title: asText(session.name) || asText(session.description),
    model: asText(asRecord(parseJsonColumn(session.model_config_json)).model_name),
    archived: Boolean(session.archived_at),
    automated: session.session_type === "scheduled" || Boolean(session.schedule_id),
  };
}

function parseUsage(row: Json, prefix: string, at: Time, { model }: SessionFacts): Usage[] {
  const counts = COUNTS.map((name) => row[prefix + name]);
  const usage = createUsage(at, asText(row.model) ?? model, counts);
  if (!usage.input && !usage.output) return [];
  return [{ ...subtractCached(usage), costUsd: asNumber(row[`${prefix}cost`]), summed: prefix === TOTAL || undefined }];
}

function readLedger(tables: DatabaseReader, facts: SessionFacts, lastAt: Time): Usage[] {
  if (!hasLedger(tables)) return [];
  const columns = tables.buildColumnList("usage_ledger", ["model", "cost", "created_timestamp", ...COUNTS]);
  const rows = [...tables.queryRows(`SELECT ${columns} FROM usage_ledger WHERE session_id = ?`, facts.id)];
  return rows.flatMap((row) => parseUsage(row, "", parseUtcTime(row.created_timestamp) ?? lastAt, facts));
}

function read(session: Json, rows: Iterable<Json>, out: Recorder, tables: DatabaseReader): void {
  const facts = parseFacts(session);
  out.facts(facts);
  let lastAt: Time = null;
  for (const { role, content_json, created_timestamp, metadata_json } of rows) {
    const content = parseJsonColumn(content_json);
    if (!Array.isArray(content)) out.skip();
    const created = parseUtcTime(created_timestamp);
    lastAt = created ?? lastAt;
    for (const event of parseGooseMessage({ role, created, content, metadata: parseJsonColumn(metadata_json) }, facts))
      out.add(event);
  }
  // A session that is older than the ledger has no rows in it.
  const ledger = readLedger(tables, facts, lastAt);
  for (const usage of ledger.length > 0 ? ledger : parseUsage(session, TOTAL, lastAt, facts)) out.add(usage);
}

export const gooseDatabase = new SessionTables({
  table: "sessions",
  columns: [
    ...["name", "description", "session_type", "schedule_id", "working_dir", "model_config_json", "parent_session_id"],
    ...["created_at", "updated_at", "archived_at", ...[...COUNTS, "cost"].map((name) => TOTAL + name)],
  ],
  updated: "updated_at",
  stamps: (tables) => [
    `SELECT session_id AS id, max(rowid), total(octet_length(content_json)) AS size,
      ${tables.listColumns("messages").has("metadata_json") ? "total(octet_length(metadata_json))," : ""} count(*)
      FROM messages GROUP BY session_id`,
    ...(hasLedger(tables) ? ["SELECT session_id AS id, count(*) FROM usage_ledger GROUP BY session_id"] : []),
  ],
  rows: (tables, id) => {
    const columns = tables.buildColumnList("messages", ["role", "content_json", "created_timestamp", "metadata_json"]);
    return tables.queryRows(`SELECT ${columns} FROM messages WHERE session_id = ? ORDER BY created_timestamp, id`, id);
  },
  read,
});

/** Reads the format before 1.10: one line about the session, then its messages. */
export function readGooseJsonl(path: string, out: Recorder): undefined {
  let session: Json | undefined;
  let facts: SessionFacts = {};
  let lastAt: Time = null;
  readRecords(path, out, (row) => {
    if (row.role === undefined && !session) {
      session = row;
      facts = parseFacts(row);
    }
    lastAt = parseUtcTime(row.created) ?? lastAt;
    for (const event of parseGooseMessage(row, facts)) out.add(event);
  });
  out.facts({ ...facts, id: basename(path, ".jsonl") });
  for (const usage of parseUsage(asRecord(session), TOTAL, lastAt, facts)) out.add(usage);
}
