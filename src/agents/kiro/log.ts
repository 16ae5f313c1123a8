/** `sessions/cli/ID.jsonl`, with `ID.json` beside it. */
import { basename, dirname, join } from "node:path";
import type { Time } from "../../model/event.ts";
import { asRecord, asRecords, asText, asTexts, asTime, type Json } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { createUserEntry } from "../shared/events.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import { dropDefaultTitle } from "../shared/title.ts";
import { TrackedFs } from "../shared/tracked-fs.ts";
import { readSidecar } from "./folders.ts";
import { parseKiroCall, parseKiroResult } from "./tools.ts";

const INTERRUPTED = /^\s*\[?Response was interrupted[^\n]*\s*$/;

/** A rewind copies the early records of its parent, under the same ids. */
function readMessageIds(path: string, out: Recorder): Set<unknown> {
  const ids = new Set<unknown>();
  out.needs(path);
  if (new TrackedFs().isFile(path)) readRecords(path, UNCOUNTED, (row) => ids.add(asRecord(row.data).message_id));
  return ids;
}

class Log {
  firstPrompt: string | undefined;
  /** Only prompts have a time. */
  at: Time = null;
  #reply = "";
  #replyId: unknown;
  readonly #out: Recorder;
  readonly #cwd: string | undefined;
  readonly #isSubagent: boolean;

  constructor(out: Recorder, cwd: string | undefined, isSubagent: boolean) {
    this.#out = out;
    this.#cwd = cwd;
    this.#isSubagent = isSubagent;
  }

  addRecord(kind: unknown, data: Json): void {
    // One answer can be spread over several records.
    if (kind !== "AssistantMessage" || !data.message_id || data.message_id !== this.#replyId) this.flush();
    this.#replyId = data.message_id;
    this.at = asTime(asRecord(data.meta).timestamp) ?? this.at;
    const blocks = asRecords(data.content);
    if (kind === "Prompt") this.#addPrompt(blocks);
    else if (kind === "Compaction") this.#out.add({ type: "notice", at: this.at, notice: "compacted" });
    else if (kind === "AssistantMessage" || kind === "ToolResults")
      for (const block of blocks) this.#addBlock(block, kind);
  }

  flush(): void {
    const [at, said] = [this.at, this.#reply];
    this.#reply = "";
    if (said.trim() && !INTERRUPTED.test(said)) this.#out.add({ type: "reply", at, text: said });
    if (/Response was interrupted[^\n]*\s*$/.test(said)) this.#out.add({ type: "notice", at, notice: "interrupted" });
  }

  #addPrompt(blocks: readonly Json[]): void {
    const said = asTexts(blocks.map(({ kind, data }) => kind === "text" && data)).join("\n");
    const images = blocks.filter(({ kind }) => kind === "image").length;
    for (const block of blocks) if (block.kind === "toolResult") this.#addBlock(block, "Prompt");
    for (const entry of createUserEntry(this.at, said, images, this.#isSubagent)) {
      this.firstPrompt ??= said;
      this.#out.add(entry);
    }
  }

  #addBlock(block: Json, within: string): void {
    if (block.kind === "text") {
      if (within === "AssistantMessage") this.#reply += asText(block.data) ?? "";
      return;
    }
    this.flush();
    const { at } = this;
    const { toolUseId: id, name, input, content, status, text: thought } = asRecord(block.data);
    if (block.kind === "toolUse") this.#out.add(parseKiroCall({ at, id, name, input, cwd: this.#cwd }));
    else if (block.kind === "toolResult") {
      const values = asRecords(content).flatMap(({ kind, data }) => (kind === "text" || kind === "json" ? [data] : []));
      this.#out.add(parseKiroResult(id, values, status, at));
    } else if (block.kind === "thinking" && typeof thought === "string" && thought.trim())
      this.#out.add({ type: "thinking", at, text: thought });
  }
}

export function readKiroLog(source: Source, out: Recorder): void {
  const side = readSidecar(source, out);
  const cwd = asText(side.cwd) || undefined;
  const parent = asText(side.parent_session_id) || undefined;
  // Ordinary sessions give this reason too, but name no parent.
  const parentId = side.session_created_reason === "subagent" ? parent : undefined;
  out.facts({ id: asText(side.session_id) || basename(source.path, ".jsonl"), parentId });
  const forkedFrom = parentId ? undefined : parent;
  const origin = forkedFrom && join(dirname(source.path), `${basename(forkedFrom)}.jsonl`);
  const copied = origin ? readMessageIds(origin, out) : undefined;
  const log = new Log(out, cwd, parentId !== undefined);
  let copying = copied !== undefined;
  const endCopy = () => {
    log.flush();
    if (copying) out.inherit();
    copying = false;
  };
  readRecords(source.path, out, (row) => {
    const data = asRecord(row.data);
    if (copying && data.message_id && !copied?.has(data.message_id)) endCopy();
    log.addRecord(row.kind, data);
  });
  endCopy();
  const updatedAt = asTime(side.updated_at);
  out.facts({
    cwd,
    forkedFrom,
    title: dropDefaultTitle(asText(side.title), log.firstPrompt),
    model: asText(asRecord(asRecord(asRecord(side.session_state).rts_model_state).model_info).model_id),
    createdAt: log.at ? undefined : (asTime(side.created_at) ?? undefined),
    modifiedAt: updatedAt ? Math.max(updatedAt, log.at ?? 0) : undefined,
  });
}
