/** The transcripts that both the editor and the terminal agent write. They are rewritten in place, so are read whole. */
import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Entry, isFileEdit } from "../../model/event.ts";
import { asRecord, type Json } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";
import { splitContentLines } from "../shared/changes.ts";
import { Delegations, type SubagentTask } from "../shared/delegations.ts";
import { readText } from "../shared/documents.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import { type CursorMessage, parseCursorEntries } from "./messages.ts";

export const TRANSCRIPT = /\.(jsonl|txt)$/;
export const parseTranscriptId = (path: string) => basename(path).replace(TRANSCRIPT, "");

type Section = { role: string; mark: string; name: string; lines: string[] };

function splitSections(content: string): Section[] {
  const sections: Section[] = [];
  for (const line of splitContentLines(content)) {
    const last = sections.at(-1);
    const role = /^(user|assistant):\s*$/.exec(line)?.[1];
    const [, mark, rest = ""] = /^\[(Thinking|Tool call|Tool result)\] ?(.*)/.exec(line) ?? [];
    if (role) sections.push({ role, mark: "", name: "", lines: [] });
    else if (mark && last?.role === "assistant") sections.push({ role: last.role, mark, name: rest.trim(), lines: [] });
    else if (last?.mark && /^\S/.test(line)) sections.push({ role: last.role, mark: "", name: "", lines: [line] });
    else last?.lines.push(last.mark ? line.replace(/^( {1,2}|\t)/, "") : line);
  }
  return sections;
}

/** Arguments are lines of `name: value`, and a value may span several lines. */
function parseArguments(body: string): Json | string {
  const [before, ...parts] = body.split(/^(\w+)(?:: ?|=)/m);
  if (before) return body;
  return Object.fromEntries(parts.flatMap((name, i) => (i % 2 === 0 ? [[name, parts[i + 1]?.trim()]] : [])));
}

function parsePlainMessages(content: string): CursorMessage[] {
  let id = "";
  return splitSections(content).map(({ role, mark, name, lines }, index) => {
    const body = lines.join("\n").trim();
    if (mark === "Tool call") id = `call ${index}`;
    const blocks: Record<string, Json> = {
      Thinking: { type: "thinking", text: `${name}\n${body}` },
      "Tool call": { type: "tool_use", id, name, input: parseArguments(body) },
      "Tool result": { type: "tool_result", tool_use_id: id, content: body },
    };
    return { role, content: mark ? [blocks[mark]] : body };
  });
}

/** `status` is how the last turn ended, if it has. */
export type CursorTranscript = Readonly<{ messages: CursorMessage[]; status?: unknown }>;

export function readCursorTranscript(path: string, out: Pick<Recorder, "skip" | "unfinished">): CursorTranscript {
  if (path.endsWith(".txt")) return { messages: parsePlainMessages(readText(path)) };
  const messages: CursorMessage[] = [];
  let status: unknown;
  readRecords(path, out, (row) => {
    if (row.type === "turn_ended") status = row.status;
    if (row.role === undefined) return;
    status = undefined;
    messages.push({ role: row.role, content: asRecord(row.message).content });
  });
  return { messages, status };
}

function readTask(path: string): string | undefined {
  let task: string | undefined;
  readRecords(path, UNCOUNTED, ({ role, message }) => {
    const said = parseCursorEntries([{ role, content: asRecord(message).content }], undefined);
    task = said.find((entry) => entry.type === "prompt")?.text;
    return task === undefined;
  });
  return task;
}

function listChildren(transcript: string): SubagentTask[] {
  const folder = join(dirname(transcript), "subagents");
  try {
    const names = readdirSync(folder, { withFileTypes: true }).filter((item) => item.isFile());
    return names.map(({ name }) => ({ id: parseTranscriptId(name), task: readTask(join(folder, name)) ?? "" }));
  } catch {
    return [];
  }
}

/** No record names a call's subagent, but the subagent's first message is the call's prompt. */
export function createDelegations(transcript: string | undefined): Delegations {
  return new Delegations(() => (transcript ? listChildren(transcript) : []));
}

/**
 * Links results to subagents. A transcript has no results, so an empty one is added for a call that started a subagent,
 * and for an edit after which the conversation continued. Without one, the edit would count as never made.
 */
export function completeResults(entries: readonly Entry[], delegations: Delegations, hasEnded = false): Entry[] {
  const answered = new Set(entries.map((entry) => entry.type === "result" && entry.callId));
  const over = hasEnded ? entries.length : entries.findLastIndex(({ type }) => type === "reply" || type === "prompt");
  return entries.flatMap((entry, index): Entry | Entry[] => {
    if (entry.type === "result") return { ...entry, childId: delegations.getChildId(entry.callId) };
    if (entry.type !== "call") return entry;
    const childId = delegations.getChildId(delegations.trackCall(entry).id);
    if (answered.has(entry.id) || !(childId || (isFileEdit(entry) && index < over))) return entry;
    return [entry, { type: "result", at: null, callId: entry.id, text: "", failed: false, childId }];
  });
}
