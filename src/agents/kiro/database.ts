/** `data.sqlite3` also holds sign-in data, so only the tables of conversations are ever queried. */

import { hash } from "node:crypto";
import { dirname } from "node:path";
import type { Event, Time } from "../../model/event.ts";
import { isRecord, type Json, list, number, record, records, text, time } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { jsonColumn, readDatabase, type Tables } from "../shared/database.ts";
import { partsOfPath, pathInside } from "../shared/source-paths.ts";
import type { Disk } from "../shared/tracked-fs.ts";
import { callOf, resultOf } from "./tools.ts";

type Listed = Pick<Source, "key" | "fingerprint" | "size"> & { updatedAt: Time };

/** The older table has one row for each folder, and the id only inside its JSON. */
const OLD_ROWS = `SELECT key, value, coalesce(CASE WHEN json_valid(CAST(value AS TEXT))
  THEN CAST(value AS TEXT) ->> '$.conversation_id' END, key) AS id FROM conversations`;

export const isInDatabase = (path: string) => dirname(path).endsWith(".sqlite3");

function* listed(tables: Tables): Generator<Listed> {
  if (tables.columns("conversations").size > 0)
    for (const { id, value } of tables.rows(OLD_ROWS)) {
      const json = String(value);
      const fingerprint = hash("sha1", json, "base64");
      if (typeof id === "string" && id) yield { key: id, fingerprint, size: json.length, updatedAt: null };
    }
  if (tables.columns("conversations_v2").size === 0) return;
  const sql = "SELECT conversation_id AS id, updated_at, octet_length(value) AS size FROM conversations_v2 ORDER BY 2";
  for (const { id, updated_at, size } of tables.rows(sql))
    if (typeof id === "string" && id)
      yield { key: id, fingerprint: `${updated_at}:${size}`, size: number(size) ?? 0, updatedAt: time(updated_at) };
}

export function databaseSources(path: string, disk: Disk): Source[] {
  const sources = disk.remember(path, (file) =>
    readDatabase(path, (tables) => {
      // A conversation that was resumed in another folder has a row for each. The last is the newest.
      const newest = new Map(Array.from(listed(tables), (row) => [row.key, row]));
      return Array.from(newest.values(), ({ updatedAt, ...row }) => ({
        ...row,
        modifiedAt: updatedAt ?? file.modifiedAt,
      }));
    }),
  );
  return (sources ?? []).map((source) => ({ ...source, path: pathInside(path, source.key) }));
}

function rowAt(path: string): Json {
  const { file, id } = partsOfPath(path);
  const row = readDatabase(file, (tables) => {
    const from = (table: string, sql: string) => (tables.columns(table).size > 0 ? tables.row(sql, id) : undefined);
    return (
      from("conversations_v2", "SELECT * FROM conversations_v2 WHERE conversation_id = ? ORDER BY updated_at DESC") ??
      from("conversations", `SELECT * FROM (${OLD_ROWS}) WHERE id = ?`)
    );
  });
  if (!row) throw new Error("the conversation is no longer in the database");
  return row;
}

export const rawConversation = (path: string) => [`${rowAt(path).value}\n`];

function* eventsOf({ user, assistant, request_metadata }: Json, cwd: string | undefined): Generator<Event> {
  const request = record(request_metadata);
  const asked = time(record(user).timestamp) ?? time(request.request_start_timestamp_ms);
  const { Prompt, ToolUseResults, CancelledToolUses } = record(record(user).content);
  const sent = record(Prompt ?? ToolUseResults ?? CancelledToolUses);
  for (const { tool_use_id, content, status } of records(sent.tool_use_results)) {
    const values = records(content).map((item) => item.Text ?? item.Json);
    const result = resultOf(tool_use_id, values, status, asked);
    yield CancelledToolUses ? { ...result, failed: true, cause: "cancelled" } : result;
  }
  const prompt = text(sent.prompt);
  if (prompt?.trim())
    yield { type: "prompt", at: asked, text: prompt, images: list(record(user).images).length || undefined };

  const at = time(request.stream_end_timestamp_ms) ?? asked;
  const answer = record(record(assistant).Response ?? record(assistant).ToolUse);
  const reply = text(answer.content);
  if (reply?.trim()) yield { type: "reply", at, text: reply };
  for (const { id, name, args } of records(answer.tool_uses)) yield callOf({ at, id, name, input: args, cwd });
}

export function readConversation({ path, key }: Source, out: Recorder): void {
  const row = rowAt(path);
  const conversation = jsonColumn(row.value);
  if (!isRecord(conversation)) throw new Error("not valid JSON");
  const cwd = text(row.key) || undefined;
  out.facts({
    id: key,
    cwd,
    createdAt: time(row.created_at) ?? undefined,
    modifiedAt: time(row.updated_at) ?? undefined,
  });
  for (const entry of list(conversation.history)) {
    // The earliest versions wrote each turn as a two-element array.
    const turn = Array.isArray(entry) ? { user: entry[0], assistant: entry[1] } : entry;
    if (!isRecord(turn)) out.skip();
    out.facts({ model: text(record(record(turn).request_metadata).model_id) });
    for (const event of eventsOf(record(turn), cwd)) out.add(event);
  }
}
