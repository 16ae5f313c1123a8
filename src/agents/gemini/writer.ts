/**
 * `gemini --session-file FILE` copies a chat into the current folder's, under a new id.
 * It is given no first prompt, because it would send that before it has loaded the chat.
 */
import { randomUUID } from "node:crypto";
import type { Message } from "../../model/conversation.ts";
import { asRecord, asRecords, type Json } from "../../model/json.ts";
import type { Session } from "../../model/session.ts";
import { cutAfterTurn, listRecords, type TurnRules, toJsonLines } from "../shared/copy-records.ts";
import { TrackedFs } from "../shared/tracked-fs.ts";
import type { NewSession, Writer } from "../writer.ts";
import { isPlainPrompt } from "./read.ts";
import { listGeminiSources } from "./sources.ts";

const TURNS: TurnRules = {
  isPrompt: (row) => row.type === "user",
  isRewind: (row) => row.$rewindTo !== undefined,
};

function startOn(rows: readonly Json[]): NewSession {
  return {
    type: "start",
    name: "conversation.jsonl",
    contents: toJsonLines(rows),
    args: (file) => ["--session-file", file],
  };
}

function toRow({ role, text, at }: Message): Json {
  const row = { id: randomUUID(), timestamp: new Date(at).toISOString() };
  if (role === "assistant") return { ...row, type: "gemini", content: text };
  if (isPlainPrompt(text)) return { ...row, type: "user", content: [{ text }] };
  return { ...row, type: "user", content: [{ text: `User: ${text}` }], displayContent: [{ text }] };
}

/** Returns undefined for a session in the old format, or one whose messages are in several files. */
function listOwnRecords({ root, path }: Session): Json[] | undefined {
  const others = listGeminiSources(root, new TrackedFs()).find((source) => source.path === path)?.others ?? [];
  const isLog = (file: string) => file.endsWith(".jsonl");
  // Resuming can leave a second file that holds only context.
  const isSpare = (file: string) => isLog(file) && !listRecords(file).some((row) => row.type === "gemini");
  return isLog(path) && others.every(isSpare) ? listRecords(path) : undefined;
}

/** The import keeps unknown fields of messages, but not of the header. `directories` would open other folders. */
function createFork({ id }: Session, rows: readonly Json[] | undefined): NewSession | undefined {
  const mark = (row: Json): Json => {
    const { messages } = asRecord(row.$set);
    if (messages) return { $set: { ...asRecord(row.$set), messages: asRecords(messages).map(mark) } };
    return row.type ? { ...row, forkedFrom: id } : row;
  };
  return rows && startOn([...rows.map(mark), { $set: { directories: [] } }]);
}

export const geminiWriter: Writer = {
  tested: ["0.72.0"],
  write({ title, messages }, { id, now }) {
    const time = new Date(now).toISOString();
    // The import replaces the id and the hash, but refuses a file without them.
    const header = { sessionId: id, projectHash: id, startTime: time, lastUpdated: time, kind: "main", summary: title };
    return startOn([header, ...messages.map(toRow)]);
  },
  forkAt(session, turn) {
    const rows = listOwnRecords(session);
    return createFork(session, rows && cutAfterTurn(rows, turn, TURNS));
  },
  copyToFolder: (session) => createFork(session, listOwnRecords(session)),
};
