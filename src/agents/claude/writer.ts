import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Message } from "../../model/conversation.ts";
import type { Json } from "../../model/json.ts";
import { qualifyId } from "../../model/session.ts";
import { toPositionalPrompt } from "../shared/first-prompt.ts";
import type { Destination, NewSession, Writer } from "../writer.ts";
import { listRowsThrough } from "./fork.ts";
import { toProjectName } from "./project-name.ts";

function createSession(rows: readonly Json[], title: string, to: Destination, copiedFrom?: string): NewSession {
  const own = { sessionId: to.id, cwd: to.cwd, entrypoint: "cli", isSidechain: false };
  const titleRow = { type: "custom-title", customTitle: title, sessionId: to.id, copiedFrom };
  return {
    type: "file",
    path: join(to.root, "projects", toProjectName(to.cwd), `${to.id}.jsonl`),
    contents: [...rows.map((row) => ({ ...row, ...own })), titleRow].map((row) => `${JSON.stringify(row)}\n`),
    args: ["--resume", to.id, ...toPositionalPrompt(to)],
  };
}

/** Without `uuid` and `parentUuid`, Claude Code sends only the last message. */
function toRows(messages: readonly Message[]): Json[] {
  const uuids = messages.map(() => randomUUID());
  return messages.map(({ role, text, at }, index) => ({
    type: role,
    uuid: uuids[index],
    parentUuid: uuids[index - 1] ?? null,
    timestamp: new Date(at).toISOString(),
    verbatim: true,
    message: { role, content: role === "user" ? text : [{ type: "text", text }] },
  }));
}

export const claudeWriter: Writer = {
  tested: ["2.1.358"],
  write: ({ title, messages }, to) => createSession(toRows(messages), title, to),
  forkAt(session, turn, to) {
    // The mark is the one that `/branch` writes. A `slug` names a plan file, which the fork must not overwrite.
    const rows = listRowsThrough(session, turn.number)?.map(({ permissionMode, slug, ...row }) => ({
      ...row,
      forkedFrom: { sessionId: session.id, messageUuid: row.uuid },
    }));
    return rows && createSession(rows, session.title, to, qualifyId(session.agent, session.id));
  },
};
