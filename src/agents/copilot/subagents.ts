/** A subagent has no file: its events are interleaved with its parent's. */
import { readFileSync, statSync } from "node:fs";
import { asRecord, asRecords, asText, type Json } from "../../model/json.ts";
import { MAX_DOCUMENT_BYTES } from "../shared/documents.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import { splitSessionPath } from "../shared/source-paths.ts";

type Subagent = Readonly<{
  rows: Json[];
  context: Json;
  /** The arguments of the call that started the subagent. */
  task: Json;
  /** Set if another subagent made that call. */
  parentId?: string;
  /** The subagents that it started, by the id of the call. */
  children: Map<unknown, string>;
}>;

/** The subagent that an event belongs to, if any. */
export function findSubagentId(row: Json): string | undefined {
  const data = asRecord(row.data);
  const started = row.type === "subagent.started" ? asText(data.toolCallId) : undefined;
  return asText(row.agentId) || asText(data.parentToolCallId) || started || undefined;
}

function split(path: string): Map<string, Subagent> {
  const subagents = new Map<string, Subagent>();
  const tasks = new Map<unknown, Pick<Subagent, "task" | "parentId">>();
  let context: Json = {};
  readRecords(path, UNCOUNTED, (row) => {
    const data = asRecord(row.data);
    const id = findSubagentId(row);
    if (row.type === "session.start") context = asRecord(data.context);
    for (const call of asRecords(data.toolRequests)) {
      const task = asRecord(call.arguments);
      if (task.prompt) tasks.set(call.toolCallId, { task, parentId: id });
    }
    if (!id) return;
    if (!subagents.has(id)) {
      const callId = data.parentToolCallId ?? data.toolCallId;
      const origin = tasks.get(callId);
      subagents.set(id, { rows: [], context, task: {}, children: new Map(), ...origin });
      subagents.get(origin?.parentId ?? "")?.children.set(callId, id);
    }
    subagents.get(id)?.rows.push(row);
  });
  return subagents;
}

let latest: { stamp: string; subagents: WeakRef<Map<string, Subagent>> } | undefined;

/** The subagents of a file are read one after another, and share one pass over it. */
function loadSubagents(path: string): Map<string, Subagent> {
  const { size, ctimeMs } = statSync(path);
  const stamp = `${path} ${size} ${ctimeMs}`;
  const subagents = (latest?.stamp === stamp && latest.subagents.deref()) || split(path);
  latest = { stamp, subagents: new WeakRef(subagents) };
  return subagents;
}

export function listCopilotSubagents(path: string, size: number): { id: string; parentId?: string; size: number }[] {
  // Most sessions have none, and looking at the bytes is far cheaper than parsing them.
  const bytes = size <= MAX_DOCUMENT_BYTES ? readFileSync(path) : undefined;
  if (bytes && !bytes.includes('"agentId"') && !bytes.includes('"parentToolCallId"')) return [];
  return Array.from(split(path), ([id, { parentId, rows }]) => ({
    id,
    parentId,
    size: rows.reduce((sum, row) => sum + Buffer.byteLength(JSON.stringify(row)) + 1, 0),
  }));
}

export function getSubagent(path: string): Subagent {
  const { file, id } = splitSessionPath(path);
  const subagent = loadSubagents(file).get(id);
  if (!subagent) throw new Error("the subagent is no longer in its parent's file");
  return subagent;
}

export const readRawSubagent = (path: string) => getSubagent(path).rows.map((row) => `${JSON.stringify(row)}\n`);
