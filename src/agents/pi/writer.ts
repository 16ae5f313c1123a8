/** `pi --fork FILE` copies any session file into the current folder's sessions, under a new id. */

import type { Message } from "../../model/conversation.ts";
import { asRecord, type Json } from "../../model/json.ts";
import { cutAfterTurn, listRecords, type TurnRules, toJsonLines } from "../shared/copy-records.ts";
import type { Destination, NewSession, Writer } from "../writer.ts";
import { toPiPrompt } from "./arguments.ts";

const NOTHING = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
/** pi crashes on a reply without usage. It tries to restore the model of the last reply, unless its API is this one. */
const REPLY = {
  api: "pi-virtual",
  usage: { ...NOTHING, totalTokens: 0, cost: { ...NOTHING, total: 0 } },
  stopReason: "stop",
};

const TURNS: TurnRules = {
  isPrompt: (row) => asRecord(row.message).role === "user",
  isRewind: (row, previous) => row.parentId !== previous.id,
};

function startOn(name: string, rows: readonly Json[], to: Destination): NewSession {
  return { type: "start", name, contents: toJsonLines(rows), args: (file) => ["--fork", file, ...toPiPrompt(to)] };
}

function toEntry({ role, text, at }: Message): Json {
  const message = { role, content: [{ type: "text", text }], timestamp: at };
  const extra = role === "user" ? { verbatim: true } : REPLY;
  return { type: "message", timestamp: new Date(at).toISOString(), message: { ...message, ...extra } };
}

export const piWriter: Writer = {
  tested: ["1.11.0"],
  write({ title, messages }, to) {
    const timestamp = new Date(to.now).toISOString();
    const toId = (index: number) => index.toString(16).padStart(8, "0");
    const entries = [...messages.map(toEntry), { type: "session_info", timestamp, name: title }].map((entry, i) => ({
      ...entry,
      id: toId(i + 1),
      parentId: i === 0 ? null : toId(i),
    }));
    const header = { type: "session", version: 3, id: to.id, timestamp, cwd: to.cwd };
    return startOn("conversation.jsonl", [header, ...entries], to);
  },
  forkAt({ id, path }, turn, to) {
    const rows = listRecords(path);
    // Older files are migrated only when they are opened, and a fork would label them as current.
    const kept = rows[0]?.version === 3 && /^[\w.-]+$/.test(id) ? cutAfterTurn(rows, turn, TURNS) : undefined;
    // The fork records this file as its parent, and the name is where its origin's id is read from.
    return kept && startOn(`${new Date(to.now).toISOString().replace(/[:.]/g, "-")}_${id}.jsonl`, kept, to);
  },
};
