/** A subagent has no file: its events are interleaved with its parent's. */
import { readFileSync, statSync } from "node:fs";
import { type Json, record, records, text } from "../../model/json.ts";
import { MAX_DOCUMENT_BYTES } from "../shared/documents.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import { partsOfPath } from "../shared/source-paths.ts";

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
export function ownerOf(row: Json): string | undefined {
  const data = record(row.data);
  const started = row.type === "subagent.started" ? text(data.toolCallId) : undefined;
  return text(row.agentId) || text(data.parentToolCallId) || started || undefined;
}

function split(path: string): Map<string, Subagent> {
  const subagents = new Map<string, Subagent>();
  const tasks = new Map<unknown, Pick<Subagent, "task" | "parentId">>();
  let context: Json = {};
  readRecords(path, UNCOUNTED, (row) => {
    const data = record(row.data);
    const id = ownerOf(row);
    if (row.type === "session.start") context = record(data.context);
    for (const call of records(data.toolRequests)) {
      const task = record(call.arguments);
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
function subagentsIn(path: string): Map<string, Subagent> {
  const { size, ctimeMs } = statSync(path);
  const stamp = `${path} ${size} ${ctimeMs}`;
  const subagents = (latest?.stamp === stamp && latest.subagents.deref()) || split(path);
  latest = { stamp, subagents: new WeakRef(subagents) };
  return subagents;
}

export function listSubagents(path: string, size: number): { id: string; parentId?: string; size: number }[] {
  // Most sessions have none, and looking at the bytes is far cheaper than parsing them.
  const bytes = size <= MAX_DOCUMENT_BYTES ? readFileSync(path) : undefined;
  if (bytes && !bytes.includes('"agentId"') && !bytes.includes('"parentToolCallId"')) return [];
  return Array.from(split(path), ([id, { parentId, rows }]) => ({
    id,
    parentId,
    size: rows.reduce((sum, row) => sum + Buffer.byteLength(JSON.stringify(row)) + 1, 0),
  }));
}

export function subagentAt(path: string): Subagent {
  const { file, id } = partsOfPath(path);
  const subagent = subagentsIn(file).get(id);
  if (!subagent) throw new Error("the subagent is no longer in its parent's file");
  return subagent;
}

export const rawSubagent = (path: string) => subagentAt(path).rows.map((row) => `${JSON.stringify(row)}\n`);
