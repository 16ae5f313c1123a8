/** `sessions/cli/ID.jsonl`, with `ID.json` beside it. */
import { basename, dirname, join } from "node:path";
import type { Time } from "../../model/event.ts";
import { type Json, record, records, text, texts, time } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import { givenTitle } from "../shared/title.ts";
import { Disk } from "../shared/tracked-fs.ts";
import { readSidecar } from "./folders.ts";
import { callOf, resultOf } from "./tools.ts";

const INTERRUPTED = /^\s*\[?Response was interrupted[^\n]*\s*$/;

/** A rewind copies the early records of its parent, under the same ids. */
function messageIds(path: string, out: Recorder): Set<unknown> {
  const ids = new Set<unknown>();
  out.needs(path);
  if (new Disk().isFile(path)) readRecords(path, UNCOUNTED, (row) => ids.add(record(row.data).message_id));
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

  take(kind: unknown, data: Json): void {
    // One answer can be spread over several records.
    if (kind !== "AssistantMessage" || !data.message_id || data.message_id !== this.#replyId) this.flush();
    this.#replyId = data.message_id;
    this.at = time(record(data.meta).timestamp) ?? this.at;
    const blocks = records(data.content);
    if (kind === "Prompt") this.#prompt(blocks);
    else if (kind === "Compaction") this.#out.add({ type: "notice", at: this.at, notice: "compacted" });
    else if (kind === "AssistantMessage" || kind === "ToolResults")
      for (const block of blocks) this.#block(block, kind);
  }

  flush(): void {
    const [at, said] = [this.at, this.#reply];
    this.#reply = "";
    if (said.trim() && !INTERRUPTED.test(said)) this.#out.add({ type: "reply", at, text: said });
    if (/Response was interrupted[^\n]*\s*$/.test(said)) this.#out.add({ type: "notice", at, notice: "interrupted" });
  }

  #prompt(blocks: readonly Json[]): void {
    const said = texts(blocks.map(({ kind, data }) => kind === "text" && data)).join("\n");
    const images = blocks.filter(({ kind }) => kind === "image").length || undefined;
    for (const block of blocks) if (block.kind === "toolResult") this.#block(block, "Prompt");
    if (!said.trim() && !images) return;
    this.firstPrompt ??= said;
    const { at } = this;
    this.#out.add(
      this.#isSubagent
        ? { type: "notice", at, notice: "task", text: said }
        : { type: "prompt", at, text: said, images },
    );
  }

  #block(block: Json, within: string): void {
    if (block.kind === "text") {
      if (within === "AssistantMessage") this.#reply += text(block.data) ?? "";
      return;
    }
    this.flush();
    const { at } = this;
    const { toolUseId: id, name, input, content, status, text: thought } = record(block.data);
    if (block.kind === "toolUse") this.#out.add(callOf({ at, id, name, input, cwd: this.#cwd }));
    else if (block.kind === "toolResult") {
      const values = records(content).flatMap(({ kind, data }) => (kind === "text" || kind === "json" ? [data] : []));
      this.#out.add(resultOf(id, values, status, at));
    } else if (block.kind === "thinking" && typeof thought === "string" && thought.trim())
      this.#out.add({ type: "thinking", at, text: thought });
  }
}

export function readLog(source: Source, out: Recorder): void {
  const side = readSidecar(source, out);
  const cwd = text(side.cwd) || undefined;
  const parent = text(side.parent_session_id) || undefined;
  // Ordinary sessions give this reason too, but name no parent.
  const parentId = side.session_created_reason === "subagent" ? parent : undefined;
  out.facts({ id: text(side.session_id) || basename(source.path, ".jsonl"), parentId });
  const forkedFrom = parentId ? undefined : parent;
  const copied = forkedFrom ? messageIds(join(dirname(source.path), `${basename(forkedFrom)}.jsonl`), out) : undefined;
  const log = new Log(out, cwd, parentId !== undefined);
  let copying = copied !== undefined;
  const endCopy = () => {
    log.flush();
    if (copying) out.inherit();
    copying = false;
  };
  readRecords(source.path, out, (row) => {
    const data = record(row.data);
    if (copying && data.message_id && !copied?.has(data.message_id)) endCopy();
    log.take(row.kind, data);
  });
  endCopy();
  const updatedAt = time(side.updated_at);
  out.facts({
    cwd,
    forkedFrom,
    title: givenTitle(text(side.title), log.firstPrompt),
    model: text(record(record(record(side.session_state).rts_model_state).model_info).model_id),
    createdAt: log.at ? undefined : (time(side.created_at) ?? undefined),
    modifiedAt: updatedAt ? Math.max(updatedAt, log.at ?? 0) : undefined,
  });
}
