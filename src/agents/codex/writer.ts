import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Message } from "../../model/conversation.ts";
import { asRecord, asText, asTime, type Json } from "../../model/json.ts";
import { qualifyId } from "../../model/session.ts";
import type { Destination, NewSession, Writer } from "../writer.ts";
import { createRequest } from "./app-server.ts";
import { toResumeArguments } from "./arguments.ts";
import { listRowsThrough } from "./fork.ts";
import { findProvider } from "./provider.ts";
import { ACTIVE } from "./sources.ts";

const formatTime = (at: number) => new Date(at).toISOString();

/** Codex's ids are UUIDv7, which start with their time. */
function toTimedId(randomId: string, at: number): string {
  const time = Math.floor(at).toString(16).padStart(12, "0");
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomId.slice(15)}`;
}

function getRolloutPath({ root, now }: Destination, id: string): string {
  const local = formatTime(now - new Date(now).getTimezoneOffset() * 60_000).slice(0, 19);
  return join(root, ACTIVE, ...local.slice(0, 10).split("-"), `rollout-${local.replaceAll(":", "-")}-${id}.jsonl`);
}

function createSession(rows: readonly Json[], meta: Json, to: Destination): NewSession {
  const id = toTimedId(to.id, to.now);
  const timestamp = formatTime(to.now);
  const cli_version = /\d+\.\d+\S*/.exec(to.version)?.[0] ?? "0";
  const header = { id, timestamp, cwd: to.cwd, originator: "ah", cli_version, source: "cli", ...meta };
  const contents = [{ type: "session_meta", payload: header }, ...rows].map((row: Json, index) => {
    const payload = { ...asRecord(row.payload) };
    for (const key of ["thread_id", "session_id"]) if (key in payload) payload[key] = id;
    // A row from a clock that was ahead would be read as the new session's own.
    const at = Math.min(asTime(row.timestamp) ?? to.now, to.now);
    const ordinal = meta.history_mode === "paginated" ? index : undefined;
    return `${JSON.stringify({ ...row, timestamp: formatTime(at), ordinal, payload })}\n`;
  });
  // Codex would otherwise name the session after its next prompt.
  const finish = meta.thread_name
    ? createRequest("thread/name/set", { threadId: id, name: meta.thread_name })
    : undefined;
  return { type: "file", path: getRolloutPath(to, id), contents, args: toResumeArguments("resume", id, to), finish };
}

/** Codex shows events, and sends items to its model. */
function toRows(messages: readonly Message[]): Json[] {
  let turn_id = "";
  return messages.flatMap(({ role, text, at }) => {
    const isUser = role === "user";
    if (isUser) turn_id = toTimedId(randomUUID(), at);
    const timestamp = formatTime(at);
    const toEvent = (payload: Json) => ({ timestamp, type: "event_msg", payload });
    const content = [{ type: isUser ? "input_text" : "output_text", text }];
    const copies = [
      toEvent({ type: isUser ? "user_message" : "agent_message", message: text }),
      { timestamp, type: "response_item", payload: { type: "message", role, content } },
    ].map((row) => ({ ...row, verbatim: true }));
    return isUser
      ? [toEvent({ type: "task_started", turn_id }), ...copies]
      : [...copies, toEvent({ type: "task_complete", turn_id })];
  });
}

export const codexWriter: Writer = {
  tested: ["0.177.4"],
  write: ({ title, messages }, to) =>
    createSession(toRows(messages), { thread_name: title, model_provider: findProvider(to) }, to),
  /** The fork is a whole copy. One that refers to the original's rows, as Codex's own do, would need its database. */
  forkAt(session, turn, to) {
    const copy = listRowsThrough(session, turn.number);
    const model_provider = findProvider(to);
    // The fork runs with today's settings, and another provider could not read its encrypted reasoning.
    if (!copy || (asText(copy.meta.model_provider) ?? model_provider) !== model_provider) return undefined;
    const meta = {
      forked_from_id: session.id,
      copied_from: qualifyId(session.agent, session.id),
      copied_until: to.now,
      thread_name: session.title,
      model_provider,
      history_mode: copy.meta.history_mode,
    };
    return createSession(copy.rows, meta, to);
  },
};
