/** Everything in a wire file is written more than once. Only the records that every version has are read. */
import type { Notice, Time } from "../../model/event.ts";
import { asNumber, asRecord, asRecords, asText, asTime, type Json } from "../../model/json.ts";
import type { SessionFacts } from "../../model/session.ts";
import type { Recorder } from "../agent.ts";
import { joinBlockTexts } from "../shared/blocks.ts";
import { createUsage } from "../shared/events.ts";
import { ForkBoundary } from "../shared/forks.ts";
import { readRecords } from "../shared/lines.ts";
import { defineTools } from "../shared/tool-table.ts";
import { describeBySubject, findExitStatus } from "../shared/tools.ts";

type WireFacts = SessionFacts & Readonly<{ sessionId: string }>;

const parseCall = defineTools(
  {
    run: ["Bash"],
    read: ["Read", "ReadMediaFile"],
    edit: ["Edit"],
    write: ["Write"],
    search: ["Grep", "Glob"],
    fetch: ["FetchURL", "WebSearch"],
    delegate: ["Agent", "AgentSwarm"],
    checklist: ["TodoList"],
  },
  { Skill: describeBySubject("other") },
);

/** The record holds the expanded text, so the typed line is rebuilt from its origin. */
function formatSlashCommand(origin: Json): string {
  const name = asText(origin.skillName) ?? asText(origin.commandName) ?? "skill";
  return `/${name} ${asText(origin.skillArgs) ?? asText(origin.commandArgs) ?? ""}`.trim();
}

class WireReader {
  readonly #known: WireFacts;
  readonly #out: Recorder;
  #cwd: string | undefined;
  #model: string | undefined;
  /** The `!` line that awaits its output. */
  #shell: Notice | undefined;
  #interrupted = false;
  /** The first entry of each turn that an undo can reach. */
  #turns: number[] = [];
  readonly #delegations = new Map<unknown, string | undefined>();

  constructor(known: WireFacts, out: Recorder) {
    this.#known = known;
    this.#out = out;
    this.#cwd = known.cwd;
  }

  addRow(row: Json, at: Time): void {
    const { type } = row;
    if (type === "context.append_message") this.#readAppendedMessage(asRecord(row.message), at);
    else if (type === "turn.prompt" || type === "turn.steer") this.#readPrompt(row, at);
    else if (type === "context.append_loop_event") this.#readLoopEvent(asRecord(row.event), at);
    else if (type === "llm.request") this.#model = asText(row.model);
    else if (type === "usage.record") this.#addUsage(row, at);
    else if (type === "subagent.spawned") this.#delegations.set(row.parentToolCallId, asText(row.subagentId));
    else if (type === "context.apply_compaction") this.#addNotice("compacted", at);
    else if (type === "context.undo") this.#undo(asNumber(row.count) ?? 0);
    else if (type === "context.clear") this.#clear(at);
    else if (type === "turn.cancel") this.#interrupt(at);
    else if (type === "turn.ended") this.#endTurn(row, at);
    else if (type === "profile.bind") this.#setFolder(asText(asRecord(row.environmentDisclosure).cwd));
    else if (typeof type !== "string") this.#out.skip();
  }

  flush(): void {
    if (this.#shell) this.#out.add(this.#shell);
    this.#shell = undefined;
  }

  #addNotice(notice: Notice["notice"], at: Time, shown?: string): void {
    this.flush();
    this.#out.add({ type: "notice", at, notice, text: shown });
  }

  #setFolder(folder: string | undefined): void {
    this.#cwd ||= folder;
    this.#out.facts({ cwd: this.#cwd });
  }

  #readPrompt(row: Json, at: Time): void {
    this.flush();
    this.#interrupted = false;
    const origin = asRecord(row.origin);
    const isSlash = origin.trigger === "user-slash";
    const said = isSlash ? formatSlashCommand(origin) : joinBlockTexts(row.input).trim();
    const images = asRecords(row.input).filter(({ type }) => type === "image_url").length || undefined;
    if (isSlash || ((origin.kind ?? "user") === "user" && (said || images))) {
      this.#turns.push(this.#out.next);
      this.#out.add({ type: "prompt", at, text: said, images });
    } else if (origin.kind === "system_trigger" && this.#known.parentId) this.#addNotice("task", at, said);
  }

  #readAppendedMessage({ role, origin, content }: Json, at: Time): void {
    // Only an imported reply is stored this way.
    if (role === "assistant")
      for (const part of asRecords(content)) this.#readLoopEvent({ type: "content.part", part }, at);
    const { kind, phase } = asRecord(origin);
    if (kind !== "shell_command") return;
    const shown = joinBlockTexts(content)
      .replace(/<\/?bash-(input|stdout|stderr)>/g, "")
      .trim();
    if (phase !== "output") this.flush();
    const line = this.#shell ?? { type: "notice", at, notice: "shell" };
    this.#shell = { ...line, text: [line.text, shown].filter(Boolean).join("\n") };
  }

  #readLoopEvent(event: Json, at: Time): void {
    this.flush();
    if (event.type === "content.part") {
      const part = asRecord(event.part);
      const said = part.type === "think" ? asText(part.think) : part.type === "text" ? asText(part.text) : undefined;
      if (said?.trim()) this.#out.add({ type: part.type === "think" ? "thinking" : "reply", at, text: said });
    } else if (event.type === "tool.call") {
      const call = parseCall({ at, id: event.toolCallId, name: event.name, input: event.args, cwd: this.#cwd });
      if (call.action === "delegate") this.#delegations.set(call.id, this.#delegations.get(call.id));
      this.#out.add(call);
    } else if (event.type === "tool.result")
      this.#addResult(asText(event.toolCallId) ?? "", asRecord(event.result), at);
  }

  #addResult(callId: string, result: Json, at: Time): void {
    const output = joinBlockTexts(result.output);
    const failed = result.isError === true;
    const child = this.#delegations.has(callId)
      ? (this.#delegations.get(callId) ?? /^agent_id: (\S+)/m.exec(output)?.[1])
      : undefined;
    this.#delegations.delete(callId);
    this.#out.add({
      type: "result",
      at,
      callId,
      text: output,
      failed,
      exitCode: failed ? findExitStatus(output, /Command failed with exit code: (\d+)/).exitCode : undefined,
      durationMs: asNumber(result.durationMs),
      childId: child && `${this.#known.sessionId}:${child}`,
    });
  }

  /** The record's own `model` is only an alias from the settings. */
  #addUsage(row: Json, at: Time): void {
    const { inputOther, output, inputCacheRead, inputCacheCreation } = asRecord(row.usage);
    const model = this.#model ?? asText(row.model);
    this.#out.facts({ model });
    this.#out.add(createUsage(at, model, [inputOther, output, inputCacheRead, inputCacheCreation]));
  }

  #undo(count: number): void {
    this.flush();
    const [first] = count >= 1 ? this.#turns.splice(-count) : [];
    if (first !== undefined) this.#out.rewind(first);
  }

  #clear(at: Time): void {
    this.#addNotice("command", at, "/clear");
    this.#turns = [];
  }

  #interrupt(at: Time): void {
    if (!this.#interrupted) this.#addNotice("interrupted", at);
    this.#interrupted = true;
  }

  #endTurn({ reason, error }: Json, at: Time): void {
    if (reason === "cancelled") this.#interrupt(at);
    if (reason === "failed") this.#addNotice("error", at, asText(asRecord(error).message));
  }
}

export function readWire(path: string, known: WireFacts, forkedAt: Time, out: Recorder): void {
  const wire = new WireReader(known, out);
  const inheritance = new ForkBoundary(out, forkedAt);
  readRecords(path, out, (row) => {
    const at = asTime(row.time);
    if (inheritance.isCrossedAt(at)) wire.flush();
    inheritance.advanceTo(at);
    wire.addRow(row, at);
  });
  wire.flush();
  inheritance.end();
}
