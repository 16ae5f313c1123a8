import type { Entry, Time, Usage } from "../../model/event.ts";
import { asNumber, asRecord, asText, asTime, isRecord, type Json } from "../../model/json.ts";
import type { SessionFacts } from "../../model/session.ts";
import type { Recorder } from "../agent.ts";
import { createSpeech, createUserEntry } from "../shared/events.ts";
import { ForkBoundary } from "../shared/forks.ts";
import { readRecords } from "../shared/lines.ts";
import { parseUsageTotals, readChildUsage, subtractChildUsage } from "./tokens.ts";
import { parseClassifiedCall, parseGrokResult } from "./tools.ts";

/** A message whose chunks are being joined. */
type Message = { kind: "prompt" | "reply" | "thinking"; at: Time; text: string; images: number; index?: number };

class Log {
  readonly #path: string;
  readonly #facts: SessionFacts;
  readonly #out: Recorder;
  #message: Message | undefined;
  /** A prompt's display text, which replaces all of its chunks. */
  #shortForm: string | undefined;
  /** The `!` line that awaits its output. */
  #shell: { at: Time; text: string; callId?: unknown } | undefined;
  readonly #openCalls = new Map<unknown, { childId?: string; subject?: string }>();
  readonly #turns: { index: number; first: number }[] = [];
  /** For each subagent, how many of its usage records have already been subtracted from a turn. */
  readonly #subtracted = new Map<string, number>();
  readonly #finished = new Set<string>();

  constructor(path: string, facts: SessionFacts, out: Recorder) {
    this.#path = path;
    this.#facts = facts;
    this.#out = out;
  }

  addUpdate(update: Json, meta: Json, at: Time): void {
    const kind = update.sessionUpdate;
    if (kind === "user_message_chunk") this.#readUserChunk(update, meta, at);
    else if (kind === "agent_message_chunk") this.#addChunk("reply", asRecord(update.content), at);
    else if (kind === "agent_thought_chunk") this.#addChunk("thinking", asRecord(update.content), at);
    else if (kind === "tool_call") this.#addCall(update, at);
    else if (kind === "tool_call_update") this.#addResult(update, at);
    else if (kind === "turn_completed") this.#endTurn(update, at);
    else if (kind === "subagent_spawned") this.#linkSubagent(update);
    else if (kind === "subagent_finished") this.#finished.add(asText(update.child_session_id) ?? "");
    else if (kind === "auto_compact_completed") this.#add({ type: "notice", at, notice: "compacted" });
    else if (kind === "rewind_marker") this.#rewind(asNumber(update.target_prompt_index));
  }

  /** Records the buffered message and shell line. */
  flush(): void {
    if (this.#shell) this.#out.add({ type: "notice", at: this.#shell.at, notice: "shell", text: this.#shell.text });
    if (this.#message) for (const entry of this.#toEntries(this.#message)) this.#out.add(entry);
    this.#shell = this.#message = this.#shortForm = undefined;
  }

  #toEntries({ kind, at, text: whole, images }: Message): Entry[] {
    if (kind !== "prompt") return createSpeech(kind, at, whole);
    return createUserEntry(at, (this.#shortForm ?? whole).trim(), images, this.#facts.subagent);
  }

  #add(entry: Entry): void {
    this.flush();
    this.#out.add(entry);
  }

  #addChunk(kind: Message["kind"], content: Json, at: Time, index?: number): void {
    if (this.#message?.kind !== kind || this.#message.index !== index) this.flush();
    this.#message ??= { kind, at, text: "", images: 0, index };
    this.#message.text += asText(content.text) ?? "";
    if (content.type === "image") this.#message.images += 1;
  }

  #readUserChunk(update: Json, outer: Json, at: Time): void {
    const content = asRecord(update.content);
    const meta = { ...outer, ...asRecord(update._meta), ...asRecord(content._meta) };
    const index = asNumber(meta.promptIndex);
    if (index !== undefined && index !== this.#turns.at(-1)?.index) {
      this.flush();
      this.#turns.push({ index, first: this.#out.next });
      this.#finished.clear();
      this.#out.facts({ midTurn: true });
    }
    if (meta.bash_command) {
      this.flush();
      this.#shell = { at, text: asText(meta.bash_command) ?? "" };
    } else if (!meta.hostTurn && !meta.hideFromScrollback) {
      this.#addChunk("prompt", content, at, index);
      this.#shortForm ??= asText(meta.displayText);
    }
  }

  #addCall(update: Json, at: Time): void {
    const meta = asRecord(update._meta);
    if (meta.bash_mode) {
      if (this.#shell) this.#shell.callId = update.toolCallId;
      return;
    }
    const tool = asRecord(meta["x.ai/tool"]);
    const name = asText(tool.name) ?? update.title;
    const { toolCallId: id, rawInput: input } = update;
    const call = parseClassifiedCall({ at, id, name, input, cwd: this.#facts.cwd }, tool.kind);
    this.#add(call);
    this.#openCalls.set(call.id, call.action === "delegate" ? { subject: call.subject } : {});
    this.#addResult(update, at);
  }

  #addResult(update: Json, at: Time): void {
    if (update.status !== "completed" && update.status !== "failed") return;
    const result = parseGrokResult(update, at);
    if (this.#shell?.callId === result.callId) this.#shell.text = `${this.#shell.text}\n${result.text}`.trim();
    const call = this.#openCalls.get(result.callId);
    if (!call) return;
    this.#openCalls.delete(result.callId);
    this.#add({ ...result, childId: result.childId ?? call.childId });
  }

  /** The result of a call that runs in the background may not name its subagent. */
  #linkSubagent({ description, child_session_id: id }: Json): void {
    const call = [...this.#openCalls.values()].find(({ subject, childId }) => subject === description && !childId);
    if (call) call.childId = asText(id);
  }

  #takeChildUsage(): Usage[] {
    const spent = [...this.#finished].flatMap((id) => {
      const all = readChildUsage(this.#path, id, this.#out);
      const fresh = all.slice(this.#subtracted.get(id));
      this.#subtracted.set(id, all.length);
      return fresh;
    });
    this.#finished.clear();
    return spent;
  }

  #endTurn({ usage, stop_reason: reason }: Json, at: Time): void {
    this.flush();
    if (reason === "cancelled") this.#add({ type: "notice", at, notice: "interrupted" });
    if (reason === "error") this.#add({ type: "notice", at, notice: "error" });
    const children = this.#takeChildUsage();
    for (const total of parseUsageTotals(usage, at))
      this.#out.add({ ...subtractChildUsage(total, children), model: total.model ?? this.#facts.model ?? null });
    this.#out.facts({ midTurn: false });
  }

  #rewind(target: number | undefined): void {
    this.flush();
    const undone = this.#turns.findIndex(({ index }) => target !== undefined && index >= target);
    const [turn] = undone < 0 ? [] : this.#turns.splice(undone);
    if (turn) this.#out.rewind(turn.first);
  }
}

export function readGrokLog(path: string, facts: SessionFacts, forkedAt: Time, out: Recorder): void {
  const log = new Log(path, facts, out);
  const inheritance = new ForkBoundary(out, forkedAt);
  readRecords(path, out, (row) => {
    const { update, _meta } = asRecord(row.params);
    if (!isRecord(update)) return out.skip();
    const meta = asRecord(_meta);
    const at = asTime(meta.agentTimestampMs) ?? asTime(row.timestamp);
    if (inheritance.isCrossedAt(at)) log.flush();
    inheritance.advanceTo(at);
    log.addUpdate(update, meta, at);
  });
  log.flush();
  inheritance.end();
}
