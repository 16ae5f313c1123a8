/** Turns the rows of either version into the document that `opencode session import` takes. */
import { groupBy } from "../../model/group-by.ts";
import { asRecord, asRecords, asText, isRecord, type Json } from "../../model/json.ts";
import type { TableRow } from "../agent.ts";
import { dropNulls, selectTable, toSessionInfo, toVersion1Document } from "./version1-document.ts";
import { expandRow } from "./version2.ts";

const FINISHES = new Set<unknown>(["stop", "length", "tool-calls", "content-filter", "error"]);

function toToolState({ status, input = {}, output, error, metadata, attachments }: Json): Json {
  if (status !== "completed") {
    const type = status === "error" ? "tool.execution" : "tool.interrupted";
    return { status: "error", input, metadata, error: { type, message: asText(error) ?? "The call was interrupted" } };
  }
  const files = asRecords(attachments).map(({ url, mime }) => ({ type: "file", uri: url, mime }));
  return { status, input, metadata, content: [{ type: "text", text: asText(output) ?? "" }, ...files] };
}

/** `metadata` holds what the provider needs to see again, such as the signature of its reasoning. */
function toContent(part: Json, created: unknown): Json[] {
  const { type, metadata: native } = part;
  if (type === "text" || type === "reasoning") return [{ type, text: part.text, native }];
  if (type !== "tool") return [];
  const state = asRecord(part.state);
  const { start = created, end } = asRecord(state.time);
  const time = { created: start, completed: end };
  return [{ type, id: part.callID, name: part.tool, native, state: toToolState(state), time }];
}

const joinText = (parts: readonly Json[]) =>
  parts.flatMap((part) => (part.type === "text" && !part.ignored ? (asText(part.text) ?? []) : [])).join("\n\n");

function toUserMessages({ id, time }: Json, parts: readonly Json[]): Json[] {
  const files = parts.flatMap(({ type, url, mime, filename }) => {
    const data = type === "file" && /^data:[^,]*;base64,(.*)/s.exec(asText(url) ?? "")?.[1];
    return data ? { data, mime, name: filename, source: { type: "inline" } } : [];
  });
  const typed = joinText(parts.filter((part) => !part.synthetic));
  const injected = joinText(parts.filter((part) => part.synthetic));
  const prompts = typed || files.length > 0 ? [{ id, type: "user", time, text: typed, files }] : [];
  return [...prompts, ...(injected ? [{ id: `${id}s`, type: "synthetic", time, text: injected }] : [])];
}

function toResponse(info: Json, parts: readonly Json[]): Json {
  const { id, cost, tokens, error } = info;
  // The import leaves out a response that never ended.
  const { created, completed = created } = asRecord(info.time);
  const common = { id, cost, tokens, model: { id: info.modelID, providerID: info.providerID } };
  const compaction = { type: "compaction", status: "completed", reason: "auto" };
  if (info.summary === true && !error) return { ...common, ...compaction, summary: joinText(parts), time: { created } };
  const { name, data } = asRecord(error);
  const type = name === "MessageAbortedError" ? "aborted" : "unknown";
  return {
    ...common,
    type: "assistant",
    agent: info.agent ?? info.mode,
    content: parts.flatMap((part) => toContent(part, created)),
    finish: FINISHES.has(info.finish) ? info.finish : undefined,
    error: isRecord(error) ? { type, message: asRecord(data).message ?? name } : undefined,
    time: { created, completed },
  };
}

function upgradeMessages(rows: readonly TableRow[]): Json[] {
  return asRecords(toVersion1Document(rows).messages).flatMap(({ info, parts }) => {
    const fields = asRecord(info);
    return fields.role === "user" ? toUserMessages(fields, asRecords(parts)) : [toResponse(fields, asRecords(parts))];
  });
}

/** The import takes attachments whole, where the database may name them as `media:HASH`. */
function inlineMedia(message: Json, blobs: ReadonlyMap<unknown, Json>): Json {
  const inlineFile = ({ uri, ...file }: Json) => ({ ...file, data: blobs.get(uri)?.base64 ?? file.data ?? "" });
  const inlineOutput = (item: Json) => {
    const blob = blobs.get(item.uri);
    return blob ? { ...item, uri: `data:${blob.mime};base64,${blob.base64}` } : item;
  };
  const inlineCall = (item: Json) => {
    const state = asRecord(item.state);
    return state.content ? { ...item, state: { ...state, content: asRecords(state.content).map(inlineOutput) } } : item;
  };
  if (message.files) return { ...message, files: asRecords(message.files).map(inlineFile) };
  return message.content ? { ...message, content: asRecords(message.content).map(inlineCall) } : message;
}

function expandMessages(rows: readonly TableRow[]): Json[] {
  const parts = groupBy(selectTable(rows, "session_part"), (part) => part.message_id);
  const blobs = new Map<unknown, Json>(selectTable(rows, "blob").map((blob) => [`media:${blob.hash}`, blob]));
  return selectTable(rows, "session_message")
    .map((row) => expandRow({ ...row, parts: parts.get(row.id) }))
    .filter(isRecord)
    .map((message) => inlineMedia(message, blobs));
}

/** The import takes the project and the folder from where it runs. */
export function toVersion2Document(rows: readonly TableRow[]): Json {
  const [current] = selectTable(rows, "session_v2");
  const row = dropNulls(current ?? selectTable(rows, "session")[0] ?? {});
  const { id, parentID, title, agent, model, metadata, cost = 0, tokens, time, permission } = toSessionInfo(row);
  const info = {
    ...{ id, parentID, title, agent, model, metadata, cost, tokens, projectID: "global", outcome: row.idle_outcome },
    // The rules of version 1 have another form.
    permissions: current && permission,
    location: { directory: row.directory },
    time: { ...asRecord(time), busy: row.time_busy, idle: row.time_idle },
  };
  return { info, messages: current ? expandMessages(rows) : upgradeMessages(rows) };
}
