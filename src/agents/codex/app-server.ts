/** Requests to Codex's own server, for what it keeps outside a session's file. */
import { asRecord, type Json, parseJson } from "../../model/json.ts";
import type { Session } from "../../model/session.ts";
import type { RestorePlan } from "../agent.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import type { ServerRequest } from "../writer.ts";
import { parseHistoryBase } from "./meta.ts";

export function createRequest(method: string, params: Json): ServerRequest {
  const messages = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "ah", version: "0" } } },
    { method: "initialized" },
    { id: 2, method, params },
  ];
  return {
    args: ["app-server"],
    input: messages.map((message) => `${JSON.stringify(message)}\n`).join(""),
    isAnswer: (line) => asRecord(parseJson(line)).id === 2,
  };
}

/**
 * Codex draws earlier turns from a database, to which resuming adds only a session's newest file. Preparing a fork adds
 * the files before a rewind or a fork too. No turn has this id, so no fork is then made.
 */
function createIndexRequest({ id }: Session, path: string): ServerRequest | undefined {
  let hasBase = false;
  readRecords(path, UNCOUNTED, (row) => {
    hasBase = parseHistoryBase(asRecord(row.payload)) !== undefined;
    return false;
  });
  const params = { threadId: id, lastTurnId: "none", ephemeral: true, excludeTurns: true };
  return hasBase ? createRequest("thread/fork", params) : undefined;
}

export const planRestore = (session: Session): RestorePlan => ({
  finish: (path) => createIndexRequest(session, path),
});
