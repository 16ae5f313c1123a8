import { asRecord, asRecords, asText, asTime, type Json } from "../../model/json.ts";
import type { SessionFacts } from "../../model/session.ts";
import type { Recorder } from "../agent.ts";
import { type DatabaseReader, parseJsonColumn } from "../shared/database.ts";
import { Delegations, type SubagentTask } from "../shared/delegations.ts";
import { computeJsonChecksum, SessionTables } from "../shared/session-tables.ts";
import { readHermesContent, readHermesMessage } from "./messages.ts";
import { AMOUNTS, BY_MODEL, hasUsageByModel, readHermesUsage } from "./usage.ts";
import { splitSummary } from "./user-input.ts";

const MESSAGE_COLUMNS = [
  ...["role", "content", "tool_calls", "tool_call_id", "tool_name", "reasoning", "reasoning_content", "timestamp"],
  ...["active", "compacted", "_compressed_summary", "display_kind"],
];
const RESET_REASONS = /^(session_reset|session_switch|new_session|idle|daily|suspended|resume_pending_expired)$/;

function listMessages(tables: DatabaseReader, id: unknown): Iterable<Json> {
  const columns = tables.buildColumnList("messages", MESSAGE_COLUMNS);
  return tables.queryRows(`SELECT ${columns} FROM messages WHERE session_id = ? ORDER BY id`, id);
}

/**
 * A session with a parent is a subagent, a branch, a reset, or a continuation after compaction. A continuation inherits
 * its parent's markers, so a marker counts only if it names the parent. Older sessions have no markers.
 */
function findLineage(session: Json, tables: DatabaseReader): SessionFacts {
  const parent = asText(session.parent_session_id) || undefined;
  const markers = asRecord(parseJsonColumn(session.model_config));
  if (!parent) return { subagent: Boolean(markers._delegate_from) };
  if (markers._delegate_from === parent) return { parentId: parent, subagent: true };
  if (markers._reset_from === parent) return {};
  const { end_reason, ended_at } =
    tables.queryRow("SELECT end_reason, ended_at FROM sessions WHERE id = ?", parent) ?? {};
  const isLater = (asTime(session.started_at) ?? 0) >= (asTime(ended_at) ?? 0) - 1000;
  const reason = isLater ? (asText(end_reason) ?? "") : "";
  if (markers._branched_from === parent || reason === "branched") return { forkedFrom: parent };
  if (reason !== "compression") return RESET_REASONS.test(reason) ? {} : { parentId: parent, subagent: true };
  const delegator = asText(markers._delegate_from);
  return { forkedFrom: parent, parentId: delegator, subagent: delegator !== undefined };
}

/**
 * Hashes the parts of a message that stay the same when compaction or a branch rewrites it, which can shorten a call or
 * its result.
 */
function identifyMessage(row: Json): string {
  const calls = asRecords(parseJsonColumn(row.tool_calls)).map(({ id }) => id);
  const { said } = readHermesContent(row);
  const content = row.tool_call_id || (calls.length > 0 ? calls : splitSummary(said, false).own || said);
  return computeJsonChecksum([row.role, content]);
}

/** A message that was written again counts once, and is rewound only if none of its rows is still in the conversation. */
function mergeRepeats(rows: Iterable<Json>): Iterable<{ row: Json; identity: string; isLive: boolean }> {
  const messages = new Map<string, { row: Json; identity: string; isLive: boolean }>();
  for (const row of rows) {
    const identity = identifyMessage(row);
    const key = `${identity} ${row.timestamp}`;
    const message = messages.get(key) ?? { row, identity, isLive: false };
    message.isLive ||= row.active !== 0 || row.compacted === 1;
    messages.set(key, message);
  }
  return messages.values();
}

function listChildren(id: unknown, tables: DatabaseReader): SubagentTask[] {
  const select = `SELECT id, (SELECT content FROM messages WHERE session_id = sessions.id AND role = 'user' ORDER BY id)
    AS task FROM sessions WHERE parent_session_id = ? ORDER BY started_at`;
  return Array.from(tables.queryRows(select, id), (row) => ({ id: String(row.id), task: asText(row.task) ?? "" }));
}

function read(session: Json, rows: Iterable<Json>, out: Recorder, tables: DatabaseReader): void {
  const facts: SessionFacts = {
    ...findLineage(session, tables),
    id: asText(session.id),
    cwd: asText(session.cwd) || asText(asRecord(parseJsonColumn(session.model_config)).cwd) || undefined,
    title: asText(session.title) || undefined,
    branch: asText(session.git_branch) || undefined,
    model: asText(session.model) || undefined,
    archived: Boolean(session.archived || session.hidden),
    automated: ["cron", "webhook", "kanban", "tool"].some((source) => source === session.source),
  };
  out.facts(facts);
  const delegations = new Delegations(() => listChildren(session.id, tables));
  const copied = new Set(facts.forkedFrom ? Array.from(listMessages(tables, facts.forkedFrom), identifyMessage) : []);
  const startedAt = asTime(session.started_at);
  let isCopying = facts.forkedFrom !== undefined;
  let lastAt = startedAt;
  for (const { row, identity, isLive } of mergeRepeats(rows)) {
    const events = readHermesMessage(row, facts, delegations);
    const at = asTime(row.timestamp);
    lastAt = at ?? lastAt;
    // Copies keep their times only in later versions, and the parent may have been deleted.
    const isCopy = copied.delete(identity) || (at ?? Infinity) < (startedAt ?? 0);
    if (isCopying && !isCopy && events.some(({ type }) => type !== "notice")) {
      out.inherit();
      isCopying = false;
    }
    const first = out.next;
    for (const event of events) out.add(event);
    if (!isLive) out.rewind(first);
  }
  if (isCopying) out.inherit();
  for (const usage of readHermesUsage(session, tables, lastAt)) out.add(usage);
}

export const hermesDatabase = new SessionTables({
  table: "sessions",
  columns: [
    ...["source", "title", "cwd", "git_branch", "model", "model_config", "parent_session_id", "started_at"],
    ...["last_activity_at", "archived", "hidden", "rewind_count", "transcript_revision", ...AMOUNTS],
  ],
  updated: "last_activity_at",
  stamps: (tables) => [
    "SELECT session_id AS id, max(id), count(*), total(octet_length(content)) AS size FROM messages GROUP BY session_id",
    "SELECT child.id, parent.end_reason FROM sessions AS child JOIN sessions AS parent ON parent.id = child.parent_session_id",
    ...(hasUsageByModel(tables)
      ? [`SELECT session_id AS id, total(input_tokens + output_tokens) FROM ${BY_MODEL} GROUP BY session_id`]
      : []),
  ],
  rows: listMessages,
  read,
});
