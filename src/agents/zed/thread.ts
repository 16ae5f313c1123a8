import type { Event, ToolCall, Usage } from "../../model/event.ts";
import { asList, asNumber, asRecord, asRecords, asText, asTime, isRecord, type Json } from "../../model/json.ts";
import { getBaseName } from "../../model/paths.ts";
import type { Recorder } from "../agent.ts";
import { type DatabaseReader, parseJsonColumn } from "../shared/database.ts";
import { createSpeech, createUsage, createUserEntry } from "../shared/events.ts";
import { SessionTables } from "../shared/session-tables.ts";
import { decompressText } from "../shared/zstd.ts";
import { readZedCall, readZedResult } from "./tools.ts";

const TOKENS = ["input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"];
const UNTITLED = /^New (Agent )?Thread$/;

/** Throws if the thread cannot be read. */
function* listThreads(tables: DatabaseReader, id: string): Generator<Json> {
  const { data_type, data } = asRecord(tables.queryRow("SELECT data_type, data FROM threads WHERE id = ?", id));
  const thread = parseJsonColumn(data_type === "zstd" ? decompressText(data) : data);
  if (!isRecord(thread)) throw new Error("the thread's data is damaged");
  if (!Array.isArray(thread.messages)) throw new Error("the thread has no list of messages");
  yield thread;
}

/**
 * The paths are stored sorted, with a separate list of their positions in the workspace. Older threads have only a
 * snapshot.
 */
function listFolders({ folder_paths, folder_paths_order }: Json, thread: Json): string[] {
  const paths = (asText(folder_paths) ?? "").split("\n").filter(Boolean);
  const places = (asText(folder_paths_order) ?? "").split(",").map(Number);
  const findPlace = (path: string) => places[paths.indexOf(path)] || 0;
  if (paths.length > 0) return paths.toSorted((a, b) => findPlace(a) - findPlace(b));
  return listSnapshots(thread).flatMap(({ worktree_path }) => asText(worktree_path) || []);
}

const listSnapshots = (thread: Json) => asRecords(asRecord(thread.initial_project_snapshot).worktree_snapshots);

/** Before version 0.3.0, a message had a role, segments, and lists of calls and results. */
function upgradeMessage(message: Json): Json {
  const { role, segments, tool_uses, tool_results, is_hidden } = message;
  if (role === undefined) return message;
  const parts = Array.isArray(segments) ? asRecords(segments) : [{ type: "text", text: message.text }];
  const content = [
    ...parts.map((part) => (part.type === "thinking" ? { Thinking: part } : { Text: part.text })),
    ...asRecords(tool_uses).map((use) => ({ ToolUse: use })),
  ];
  if (role === "assistant") return { Agent: { content, tool_results } };
  const isTyped = role === "user" && is_hidden !== true && asList(tool_results).length === 0;
  return isTyped ? { User: { content } } : { Agent: { tool_results } };
}

/** A mention holds the full contents of its target, but only the name was typed. */
function nameMention(uri: unknown): string {
  const { abs_path, name, url } = asRecord(Object.values(asRecord(uri))[0]);
  const named = asText(name) ?? asText(url) ?? getBaseName(asText(abs_path) ?? "");
  return named && `@${named}`;
}

function readUserMessage({ content }: Json, isSubagent: boolean): Event[] {
  const parts = asRecords(content);
  const said = parts
    .map(({ Text, Mention }) => asText(Text) ?? nameMention(asRecord(Mention).uri))
    .join("")
    .trim();
  return createUserEntry(null, said, parts.filter(({ Image }) => Image).length, isSubagent);
}

function* readAgentMessage(message: Json, folders: readonly string[], calls: Map<unknown, ToolCall>): Generator<Event> {
  for (const { Text, Thinking, ToolUse } of asRecords(message.content)) {
    yield* createSpeech(Thinking ? "thinking" : "reply", null, asText(Text) ?? asRecord(Thinking).text);
    if (!isRecord(ToolUse)) continue;
    const call = readZedCall(ToolUse, folders);
    calls.set(call.id, call);
    yield call;
  }
  const { tool_results: results } = message;
  for (const result of asRecords(isRecord(results) ? Object.values(results) : results)) {
    const call = calls.get(result.tool_use_id);
    yield readZedResult(result, call);
    const answer = call?.name === "ask_user" && asText(asRecord(result.output).selected);
    if (answer) yield { type: "prompt", at: null, text: answer, role: "remark" };
  }
}

/** Some versions leave the total empty. The counts by prompt are then a lower bound: each is that of its last request. */
function readUsage(thread: Json, updatedAt: number | null): Usage[] {
  const total = asRecord(thread.cumulative_token_usage);
  const { request_token_usage: byPrompt } = thread;
  const hasTotal = Object.values(total).some(Boolean);
  const counts = hasTotal ? [total] : asRecords(isRecord(byPrompt) ? Object.values(byPrompt) : byPrompt);
  if (counts.length === 0) return [];
  const sum = (name: string) => counts.reduce((all, each) => all + (asNumber(each[name]) ?? 0), 0);
  const usage = createUsage(updatedAt, asRecord(thread.model).model, TOKENS.map(sum));
  return [{ ...usage, summed: true, partial: !hasTotal || undefined }];
}

function read(row: Json, [thread = {}]: Iterable<Json>, out: Recorder): void {
  const folders = listFolders(row, thread);
  const parentId = asText(row.parent_id) || asText(asRecord(thread.subagent_context).parent_thread_id) || undefined;
  const updatedAt = asTime(row.updated_at);
  out.facts({
    id: asText(row.id),
    parentId,
    cwd: folders[0],
    title: asText(row.summary)?.replace(UNTITLED, "") || undefined,
    branch: asText(asRecord(listSnapshots(thread)[0]?.git_state).current_branch),
    model: asText(asRecord(thread.model).model),
    createdAt:
      asTime(row.created_at) ?? asTime(asRecord(thread.initial_project_snapshot).timestamp) ?? updatedAt ?? undefined,
    modifiedAt: updatedAt ?? undefined,
  });
  for (const folder of folders.slice(1)) out.folder(folder);
  const calls = new Map<unknown, ToolCall>();
  for (const message of asRecords(thread.messages)) {
    out.count?.(message);
    const { User, Agent, Compaction } = upgradeMessage(message);
    if (Compaction) out.add({ type: "notice", at: null, notice: "compacted" });
    for (const event of readUserMessage(asRecord(User), parentId !== undefined)) out.add(event);
    for (const event of readAgentMessage(asRecord(Agent), folders, calls)) out.add(event);
  }
  for (const usage of readUsage(thread, updatedAt)) out.add(usage);
}

export const zedDatabase = new SessionTables({
  table: "threads",
  columns: ["summary", "updated_at", "created_at", "parent_id", "folder_paths", "folder_paths_order"],
  updated: "updated_at",
  stamps: () => ["SELECT id, octet_length(data) AS size FROM threads"],
  rows: listThreads,
  read,
});
