import { type Json, number, record, text, time } from "../../model/json.ts";
import { lastName } from "../../model/paths.ts";
import type { Facts } from "../../model/session.ts";

/** The moment at which a UUIDv7 was made. */
export function timeOfId(id: string | undefined): number | undefined {
  if (!id || !/^[\da-f]{8}-[\da-f]{4}-7/.test(id)) return undefined;
  return Number.parseInt(id.slice(0, 8) + id.slice(9, 13), 16);
}

/** The rows that a file continues from: those of a thread below an ordinal. */
export type Base = Readonly<{ thread: string; end: number }>;

export function baseOf(meta: Json): Base | undefined {
  const base = record(meta.history_base);
  const thread = text(base.thread_id);
  const end = number(base.end_ordinal_exclusive);
  return thread && end !== undefined ? { thread, end } : undefined;
}

function subagentFacts(meta: Json): Facts | undefined {
  const { subagent } = record(meta.source);
  const parentId = text(meta.parent_thread_id) ?? text(record(record(subagent).thread_spawn).parent_thread_id);
  if (!parentId && subagent === undefined && meta.thread_source !== "subagent") return undefined;
  // The last part of its path is the name that the parent gave the job.
  const path = text(meta.agent_path);
  const subagentType =
    text(meta.agent_role) ?? text(record(record(subagent).thread_spawn).agent_role) ?? text(subagent);
  return { subagent: true, subagentType, parentId, title: path ? lastName(path) : undefined };
}

/**
 * A `/side` chat is a fork that Codex does not list, so it is shown as a child of its session. The user still types in
 * it.
 */
function forkFacts(meta: Json): Facts {
  const forkedFrom = text(meta.forked_from_id);
  const isSideChat = meta.thread_source === "tui_side_chat" && forkedFrom !== undefined;
  return isSideChat ? { forkedFrom, parentId: forkedFrom, subagentType: "side chat" } : { forkedFrom };
}

/** Parses the payload of `session_meta`. `session_id` is ignored, because in a subagent it is the parent's id. */
export function factsOf(meta: Json): Facts {
  const { source, originator } = meta;
  return {
    id: text(meta.id) || undefined,
    branch: text(record(meta.git).branch),
    automated: source === "exec" || source === "mcp" || (source === undefined && originator === "codex_exec"),
    ...(subagentFacts(meta) ?? forkFacts(meta)),
  };
}

/** Parses the first line of the oldest files, which have no other times and which Codex can no longer resume. */
export function bareFactsOf(header: Json): Facts {
  return { ...factsOf(header), createdAt: time(header.timestamp) ?? undefined, resumable: false };
}
