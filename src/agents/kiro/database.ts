/** `data.sqlite3` also holds sign-in data, so only the tables of conversations are ever queried. */

import { hash } from "node:crypto";
import { dirname } from "node:path";
import type { Event } from "../../model/event.ts";
import { asList, asNumber, asRecord, asRecords, asText, asTime, isRecord, type Json } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { type DatabaseReader, parseJsonColumn, readDatabase } from "../shared/database.ts";
import { createSpeech, parseTimes } from "../shared/events.ts";
import { joinSessionPath, splitSessionPath } from "../shared/source-paths.ts";
import type { TrackedFs } from "../shared/tracked-fs.ts";
import { parseKiroCall, parseKiroResult } from "./tools.ts";

type Listed = Pick<Source, "key" | "fingerprint" | "size" | "modifiedAt">;

/** The older table has one row for each folder, and the id only inside its JSON. */
const OLD_ROWS = `SELECT key, value, coalesce(CASE WHEN json_valid(CAST(value AS TEXT))
  THEN CAST(value AS TEXT) ->> '$.conversation_id' END, key) AS id FROM conversations`;

export const isInDatabase = (path: string) => dirname(path).endsWith(".sqlite3");

function* listConversations(tables: DatabaseReader, writtenAt: number): Generator<Listed> {
  if (tables.listColumns("conversations").size > 0)
    for (const { id, value } of tables.queryRows(OLD_ROWS)) {
      const json = String(value);
      const fingerprint = hash("sha1", json, "base64");
      if (typeof id === "string" && id) yield { key: id, fingerprint, size: json.length, modifiedAt: writtenAt };
    }
  if (tables.listColumns("conversations_v2").size === 0) return;
  const sql = "SELECT conversation_id AS id, updated_at, octet_length(value) AS size FROM conversations_v2 ORDER BY 2";
  for (const { id, updated_at, size } of tables.queryRows(sql)) {
    const [fingerprint, modifiedAt] = [`${updated_at}:${size}`, asTime(updated_at) ?? writtenAt];
    if (typeof id === "string" && id) yield { key: id, fingerprint, size: asNumber(size) ?? 0, modifiedAt };
  }
}

export function listDatabaseSources(path: string, disk: TrackedFs): Source[] {
  const rows = disk.remember(path, (file) =>
    readDatabase(path, (tables) => [...listConversations(tables, file.modifiedAt)]),
  );
  // A conversation that was resumed in another folder has a row for each. The last is the newest.
  const newest = new Map(rows?.map((row) => [row.key, row]));
  return Array.from(newest.values(), (source) => ({ ...source, path: joinSessionPath(path, source.key) }));
}

function readRow(path: string): Json {
  const { file, id } = splitSessionPath(path);
  const row = readDatabase(file, (tables) => {
    const queryTable = (table: string, sql: string) =>
      tables.listColumns(table).size > 0 ? tables.queryRow(sql, id) : undefined;
    const newest = "SELECT * FROM conversations_v2 WHERE conversation_id = ? ORDER BY updated_at DESC";
    return (
      queryTable("conversations_v2", newest) ?? queryTable("conversations", `SELECT * FROM (${OLD_ROWS}) WHERE id = ?`)
    );
  });
  if (!row) throw new Error("the conversation is no longer in the database");
  return row;
}

export const readRawConversation = (path: string) => [`${readRow(path).value}\n`];

function* parseEvents({ user, assistant, request_metadata }: Json, cwd: string | undefined): Generator<Event> {
  const request = asRecord(request_metadata);
  const asked = asTime(asRecord(user).timestamp) ?? asTime(request.request_start_timestamp_ms);
  const { Prompt, ToolUseResults, CancelledToolUses } = asRecord(asRecord(user).content);
  const sent = asRecord(Prompt ?? ToolUseResults ?? CancelledToolUses);
  for (const { tool_use_id, content, status } of asRecords(sent.tool_use_results)) {
    const values = asRecords(content).map((item) => item.Text ?? item.Json);
    const result = parseKiroResult(tool_use_id, values, status, asked);
    yield CancelledToolUses ? { ...result, failed: true, cause: "cancelled" } : result;
  }
  const prompt = asText(sent.prompt);
  if (prompt?.trim())
    yield { type: "prompt", at: asked, text: prompt, images: asList(asRecord(user).images).length || undefined };

  const at = asTime(request.stream_end_timestamp_ms) ?? asked;
  const answer = asRecord(asRecord(assistant).Response ?? asRecord(assistant).ToolUse);
  yield* createSpeech("reply", at, answer.content);
  for (const { id, name, args } of asRecords(answer.tool_uses)) yield parseKiroCall({ at, id, name, input: args, cwd });
}

export function readKiroConversation({ path, key }: Source, out: Recorder): void {
  const row = readRow(path);
  const conversation = parseJsonColumn(row.value);
  if (!isRecord(conversation)) throw new Error("not valid JSON");
  const cwd = asText(row.key) || undefined;
  out.facts({ id: key, cwd, ...parseTimes(row.created_at, row.updated_at) });
  for (const entry of asList(conversation.history)) {
    // The earliest versions wrote each turn as a two-element array.
    const turn = Array.isArray(entry) ? { user: entry[0], assistant: entry[1] } : entry;
    if (!isRecord(turn)) out.skip();
    out.facts({ model: asText(asRecord(asRecord(turn).request_metadata).model_id) });
    for (const event of parseEvents(asRecord(turn), cwd)) out.add(event);
  }
}
