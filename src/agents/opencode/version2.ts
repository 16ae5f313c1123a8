/** Converts version 2 messages to the shape of version 1, so that a session reads the same before and after the upgrade. */
import type { Usage } from "../../model/event.ts";
import { asList, asNumber, asRecord, asRecords, asText, asTime, isRecord, type Json } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";
import { joinBlockTexts } from "../shared/blocks.ts";
import { type DatabaseReader, parseJsonColumn } from "../shared/database.ts";
import type { OpencodeMessage } from "./transcript.ts";

const MESSAGES = `SELECT id, type, seq, time_created, CAST(data AS TEXT) AS data FROM session_message
  WHERE session_id = ? ORDER BY seq`;
const PARTS = "SELECT ordinal, CAST(data AS TEXT) AS data FROM session_part WHERE message_id = ? ORDER BY ordinal";

/** While a response is being written, its content is in `parts` and not in its own row. */
export function* selectRows(tables: DatabaseReader, id: string): Generator<Json> {
  const hasParts = tables.listColumns("session_part").size > 0;
  for (const row of tables.queryRows(MESSAGES, id)) {
    const parts = hasParts && row.type === "assistant" ? [...tables.queryRows(PARTS, row.id)] : [];
    yield parts.length > 0 ? { ...row, parts } : row;
  }
}

/** Converts a row to its message. Returns undefined if the row is damaged. */
export function expandRow({ id, type, time_created, data, parts }: Json): Json | undefined {
  const fields = parseJsonColumn(data);
  if (!isRecord(fields)) return undefined;
  const content = asRecords(parts).map((part) => parseJsonColumn(part.data));
  return { time: { created: time_created }, ...fields, id, type, ...(content.length > 0 && { content }) };
}

const SUBAGENT_PREAMBLE = /^You are a subagent spawned by another session\.\n/;
/** The upgrade writes this into a prompt in place of a file that was attached by its path. */
const LOST_ATTACHMENT = /\s*^\[Attachment unavailable after migration: .*\]$/gm;
/** The upgrade writes this in place of an output that version 1 had stopped sending to the model. */
const CLEARED = "[Old tool result content cleared]";

function findOldOutput(messageId: unknown, callId: unknown, tables: DatabaseReader): string | undefined {
  if (tables.listColumns("part").size === 0) return undefined;
  const parts = [...tables.queryRows("SELECT data FROM part WHERE message_id = ?", messageId)];
  const call = parts.map(({ data }) => asRecord(parseJsonColumn(data))).find((part) => part.callID === callId);
  return asText(asRecord(call?.state).output);
}

function describeFailure({ type, message }: Json): Json {
  const said = asText(message) ?? "";
  if (type === "aborted") return { cause: /^The user (declined|dismissed)/.test(said) ? "refused" : "cancelled" };
  if (type === "tool.interrupted") return { cause: "cancelled" };
  if (type !== "permission.rejected") return {};
  // A refusal by a rule has a fixed text, while a refusal by the user has the reason that they typed.
  return { cause: "refused", feedback: said.startsWith("Permission denied") ? undefined : said };
}

function toPart(item: unknown, messageId: unknown, tables: DatabaseReader): unknown {
  if (!isRecord(item)) return item;
  const { created, ran, completed } = asRecord(item.time);
  if (item.type !== "tool") return { type: item.type, text: item.text, time: { start: created } };
  const { status, input, metadata, content, error } = asRecord(item.state);
  const shown = joinBlockTexts(content);
  const output = (shown === CLEARED && findOldOutput(messageId, item.id, tables)) || shown;
  const failure = isRecord(error) && {
    ...describeFailure(error),
    error: [asText(error.message), output].filter(Boolean).join("\n"),
  };
  const state = { status, input, metadata, output, ...failure, time: { start: ran ?? created, end: completed } };
  return { type: "tool", tool: item.name, callID: item.id, state };
}

function toError(error: unknown): Json | undefined {
  if (!isRecord(error)) return undefined;
  return { name: error.type === "aborted" ? "MessageAbortedError" : error.type, data: { message: error.message } };
}

const count = (value: unknown) => asNumber(value) ?? 0;

function toResponseInfo(message: Json, folder: unknown): Json {
  const tokens = asRecord(message.tokens);
  return {
    ...message,
    role: "assistant",
    modelID: asRecord(message.model).id,
    path: { cwd: folder },
    tokens: { ...tokens, output: count(tokens.output) + count(tokens.reasoning) },
    error: toError(message.error),
  };
}

function convertMessage(message: Json, folder: unknown, tables: DatabaseReader): OpencodeMessage[] {
  const { id, type, time } = message;
  const toUserMessage = (...parts: Json[]): OpencodeMessage => ({ info: { id, role: "user", time }, parts });
  const injected = toUserMessage({ type: "text", synthetic: true });
  switch (type) {
    case "user": {
      const typed = asText(message.text)?.replace(SUBAGENT_PREAMBLE, "").replace(LOST_ATTACHMENT, "");
      const files = asRecords(message.files).map(({ mime }) => ({ type: "file", mime }));
      return [toUserMessage({ type: "text", text: typed }, ...files)];
    }
    case "assistant": {
      const parts = asList(message.content).map((item) => toPart(item, id, tables));
      return [{ info: toResponseInfo(message, folder), parts }];
    }
    case "synthetic":
      return [injected];
    case "shell": {
      const state = { input: { command: message.command }, output: asRecord(message.output).output };
      return [injected, { info: { role: "assistant", time }, parts: [{ type: "tool", tool: "bash", state }] }];
    }
    case "compaction": {
      if (message.status === "running") return [];
      const info = { ...toResponseInfo(message, folder), summary: message.status !== "failed" };
      const parts = [{ type: "text", text: message.summary }];
      return [{ info: { ...info, time: { ...asRecord(time), completed: true } }, parts }];
    }
    case "idle": {
      const error = message.outcome === "interrupted" ? { type: "aborted" } : message.error;
      return [{ info: { id, role: "idle", time, error: toError(error) }, parts: [] }];
    }
    default:
      return [{ info: { id, time }, parts: [] }];
  }
}

/** A session's row has the folder that it was last moved to. */
function findFirstFolder({ id, directory }: Json, tables: DatabaseReader): unknown {
  const sql = "SELECT data FROM session_message WHERE session_id = ? AND type = 'location-switched' ORDER BY seq";
  const { previous } = asRecord(parseJsonColumn(tables.queryRow(sql, id)?.data));
  return asRecord(asRecord(previous).location).directory ?? directory;
}

export function* toMessages(
  session: Json,
  rows: Iterable<Json>,
  tables: DatabaseReader,
  out: Recorder,
): Generator<OpencodeMessage> {
  let folder = findFirstFolder(session, tables);
  for (const row of rows) {
    const message = expandRow(row);
    out.count?.(message ?? row);
    if (row.type === "location-switched") folder = asRecord(message?.location).directory;
    yield* message ? convertMessage(message, folder, tables) : [{ info: undefined, parts: [] }];
  }
}

const TOTALS = {
  cost: "cost",
  tokens_input: "tokens.input",
  tokens_output: "tokens.output",
  tokens_reasoning: "tokens.reasoning",
  tokens_cache_read: "tokens.cache.read",
  tokens_cache_write: "tokens.cache.write",
};
export const TOTAL_COLUMNS = Object.keys(TOTALS);

const SUMS = `SELECT ${Object.entries(TOTALS).map(([column, path]) => `total(CAST(data AS TEXT) ->> '$.${path}') AS ${column}`)}
  FROM session_message WHERE session_id = ? AND json_valid(CAST(data AS TEXT))`;

/**
 * The session's totals also count the title request and permanently undone turns, neither of which has a row. Whether a
 * fork's totals include its copies depends on the version that created it, so forks are skipped.
 */
export function findUnlistedUsage(session: Json, tables: DatabaseReader): Usage[] {
  const sums = asRecord(tables.queryRow(SUMS, session.id));
  const getRest = (column: string) => count(session[column]) - count(sums[column]);
  const input = getRest("tokens_input");
  const cacheRead = getRest("tokens_cache_read");
  const cacheWrite = getRest("tokens_cache_write");
  const output = getRest("tokens_output") + getRest("tokens_reasoning");
  if (session.fork_session_id || input <= 0 || Math.min(output, cacheRead, cacheWrite) < 0) return [];
  const costUsd = getRest("cost") > 1e-9 ? getRest("cost") : undefined;
  const counts = { input, output, cacheRead, cacheWrite, costUsd };
  const at = asTime(session.time_created);
  return [{ type: "usage", at, model: null, ...counts, summed: true, purpose: "background" }];
}
