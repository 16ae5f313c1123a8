import { asNumber, asRecord, asText, asTime, type Json } from "../../model/json.ts";
import { getBaseName } from "../../model/paths.ts";
import type { SessionFacts } from "../../model/session.ts";

/** The moment at which a UUIDv7 was made. */
export function parseUuidTime(id: string | undefined): number | undefined {
  if (!id || !/^[\da-f]{8}-[\da-f]{4}-7/.test(id)) return undefined;
  return Number.parseInt(id.slice(0, 8) + id.slice(9, 13), 16);
}

/** The rows that a file continues from: those of a thread below an ordinal. */
export type HistoryBase = Readonly<{ thread: string; end: number }>;

export function parseHistoryBase(meta: Json): HistoryBase | undefined {
  const base = asRecord(meta.history_base);
  const thread = asText(base.thread_id);
  const end = asNumber(base.end_ordinal_exclusive);
  return thread && end !== undefined ? { thread, end } : undefined;
}

function parseSubagentFacts(meta: Json): SessionFacts | undefined {
  const { subagent } = asRecord(meta.source);
  const spawn = asRecord(asRecord(subagent).thread_spawn);
  const parentId = asText(meta.parent_thread_id) ?? asText(spawn.parent_thread_id);
  if (!parentId && subagent === undefined && meta.thread_source !== "subagent") return undefined;
  // The last part of its path is the name that the parent gave the job.
  const path = asText(meta.agent_path);
  const subagentType = asText(meta.agent_role) ?? asText(spawn.agent_role) ?? asText(subagent);
  return { subagent: true, subagentType, parentId, title: path ? getBaseName(path) : undefined };
}

/** A `/side` chat is a fork that the user types in but Codex does not list, so it is shown as its session's child. */
function parseForkFacts(meta: Json): SessionFacts {
  const forkedFrom = asText(meta.forked_from_id);
  const isSideChat = meta.thread_source === "tui_side_chat" && forkedFrom !== undefined;
  return isSideChat ? { forkedFrom, parentId: forkedFrom, subagentType: "side chat" } : { forkedFrom };
}

/** Parses the payload of `session_meta`. `session_id` is ignored, because in a subagent it is the parent's id. */
export function parseCodexFacts(meta: Json): SessionFacts {
  const { source, originator } = meta;
  return {
    id: asText(meta.id) || undefined,
    // Only `ah` stores a title here, in case Codex does not take it into its list.
    title: asText(meta.thread_name) || undefined,
    branch: asText(asRecord(meta.git).branch),
    automated: source === "exec" || source === "mcp" || (source === undefined && originator === "codex_exec"),
    ...(parseSubagentFacts(meta) ?? parseForkFacts(meta)),
  };
}

/** Parses the first line of the oldest files, which have no other times and which Codex can no longer resume. */
export function parseLegacyHeader(header: Json): SessionFacts {
  return { ...parseCodexFacts(header), createdAt: asTime(header.timestamp) ?? undefined, resumable: false };
}
