/** Writes a session in the form that Kimi Code gives the ones that it imports. Its import takes no named file. */
import { hash } from "node:crypto";
import { join } from "node:path";
import type { Message } from "../../model/conversation.ts";
import type { Json } from "../../model/json.ts";
import type { Writer } from "../writer.ts";

function nameProjectFolder(cwd: string): string {
  const trimDashes = (text: string) => text.replace(/^-+|-+$/g, "");
  const path = cwd.replaceAll("\\", "/").replace(/\/+$/, "");
  const name = path.slice(path.lastIndexOf("/") + 1).toLowerCase();
  const slug = trimDashes(trimDashes(name.replace(/[^a-z0-9._-]+/g, "-")).slice(0, 40));
  return `wd_${slug || "workspace"}_${hash("sha256", path).slice(0, 12)}`;
}

function toRecords({ role, text, at }: Message, index: number): Json[] {
  const content = [{ type: "text", text }];
  const common = { agentId: "main", time: at };
  const appended = { type: "context.append_message", message: { role, content, toolCalls: [] }, ...common };
  if (role === "user") return [{ type: "turn.prompt", input: content, origin: { kind: "user" }, ...common }, appended];
  return [appended, { type: "turn.ended", turnId: Math.floor(index / 2), reason: "completed", ...common }];
}

export const kimiWriter: Writer = {
  tested: ["2.11.1"],
  write({ title, messages }, { root, cwd, now, id: uuid }) {
    const id = `session_${uuid}`;
    const folder = join(root, "sessions", nameProjectFolder(cwd), id);
    const homedir = join(folder, "agents", "main");
    const state = {
      ...{ id, version: 2, cwd, createdAt: now, updatedAt: now, archived: false, custom: {} },
      ...{ title, titleKind: "generated", isCustomTitle: false, lastTurnReason: "completed" },
      agents: { main: { homedir, type: "main", parentAgentId: null } },
    };
    const records = [{ type: "metadata", protocol_version: "1.0", created_at: now }, ...messages.flatMap(toRecords)];
    return {
      type: "file",
      path: join(homedir, "wire.jsonl"),
      contents: records.map((record) => `${JSON.stringify(record)}\n`),
      companion: { path: join(folder, "state.json"), contents: JSON.stringify(state) },
      args: ["-r", id],
    };
  },
};
