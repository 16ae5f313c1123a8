import { basename } from "node:path";
import type { Time, Usage } from "../../model/event.ts";
import { type Json, number, record, text } from "../../model/json.ts";
import type { Facts } from "../../model/session.ts";
import type { Recorder } from "../agent.ts";
import { jsonColumn, type Tables } from "../shared/database.ts";
import { readRecords } from "../shared/lines.ts";
import { SessionTables, utcTime } from "../shared/session-tables.ts";
import { messageEvents } from "./messages.ts";

const COUNTS = ["input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"];
/** The same names without this prefix hold the last request only. */
const TOTAL = "accumulated_";
const hasLedger = (tables: Tables) => tables.columns("usage_ledger").size > 0;

function factsOf(session: Json): Facts {
  const parentId = text(session.parent_session_id) || undefined;
  return {
    id: text(session.id),
    parentId,
    subagent: parentId !== undefined || session.session_type === "sub_agent",
    cwd: text(session.working_dir) || undefined,
    title: text(session.name) || text(session.description),
    model: text(record(jsonColumn(session.model_config_json)).model_name),
    archived: Boolean(session.archived_at),
    automated: session.session_type === "scheduled" || Boolean(session.schedule_id),
  };
}

function usageOf(row: Json, prefix: string, at: Time, { model }: Facts): Usage[] {
  const [input = null, output = null, cacheRead = null, cacheWrite = null] = COUNTS.map((name) =>
    number(row[prefix + name]),
  );
  if (!input && !output) return [];
  const costUsd = number(row[`${prefix}cost`]);
  const summed = prefix === TOTAL || undefined;
  return [
    {
      type: "usage",
      at,
      model: text(row.model) ?? model ?? null,
      // Goose counts cached tokens within the input.
      input: input && Math.max(0, input - (cacheRead ?? 0) - (cacheWrite ?? 0)),
      output,
      cacheRead,
      cacheWrite,
      costUsd,
      summed,
    },
  ];
}

function ledgerOf(tables: Tables, facts: Facts, lastAt: Time): Usage[] {
  if (!hasLedger(tables)) return [];
  const columns = tables.pick("usage_ledger", ["model", "cost", "created_timestamp", ...COUNTS]);
  const rows = [...tables.rows(`SELECT ${columns} FROM usage_ledger WHERE session_id = ?`, facts.id)];
  return rows.flatMap((row) => usageOf(row, "", utcTime(row.created_timestamp) ?? lastAt, facts));
}

function read(session: Json, rows: Iterable<Json>, out: Recorder, tables: Tables): void {
  const facts = factsOf(session);
  out.facts(facts);
  let lastAt: Time = null;
  for (const { role, content_json, created_timestamp, metadata_json } of rows) {
    const content = jsonColumn(content_json);
    if (!Array.isArray(content)) out.skip();
    const created = utcTime(created_timestamp);
    lastAt = created ?? lastAt;
    for (const event of messageEvents({ role, created, content, metadata: jsonColumn(metadata_json) }, facts))
      out.add(event);
  }
  // A session that is older than the ledger has no rows in it.
  const ledger = ledgerOf(tables, facts, lastAt);
  for (const usage of ledger.length > 0 ? ledger : usageOf(session, TOTAL, lastAt, facts)) out.add(usage);
}

export const database = new SessionTables({
  table: "sessions",
  columns: [
    ...["name", "description", "session_type", "schedule_id", "working_dir", "model_config_json", "parent_session_id"],
    ...["created_at", "updated_at", "archived_at", ...[...COUNTS, "cost"].map((name) => TOTAL + name)],
  ],
  updated: "updated_at",
  stamps: (tables) => [
    `SELECT session_id AS id, max(rowid), total(octet_length(content_json)) AS size,
      ${tables.columns("messages").has("metadata_json") ? "total(octet_length(metadata_json))," : ""} count(*)
      FROM messages GROUP BY session_id`,
    ...(hasLedger(tables) ? ["SELECT session_id AS id, count(*) FROM usage_ledger GROUP BY session_id"] : []),
  ],
  rows: (tables, id) => {
    const columns = tables.pick("messages", ["role", "content_json", "created_timestamp", "metadata_json"]);
    return tables.rows(`SELECT ${columns} FROM messages WHERE session_id = ? ORDER BY created_timestamp, id`, id);
  },
  read,
});

/** Reads the format before 1.10: one line about the session, then its messages. */
export function readLines(path: string, out: Recorder): undefined {
  let session: Json | undefined;
  let facts: Facts = {};
  let lastAt: Time = null;
  readRecords(path, out, (row) => {
    if (row.role === undefined && !session) {
      session = row;
      facts = factsOf(row);
    }
    lastAt = utcTime(row.created) ?? lastAt;
    for (const event of messageEvents(row, facts)) out.add(event);
  });
  out.facts({ ...facts, id: basename(path, ".jsonl") });
  for (const usage of usageOf(record(session), TOTAL, lastAt, facts)) out.add(usage);
}
