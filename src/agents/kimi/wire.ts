/** Everything in a wire file is written more than once. Only the records that every version has are read. */
import type { Notice, Time } from "../../model/event.ts";
import { type Json, number, record, records, text, time } from "../../model/json.ts";
import type { Facts } from "../../model/session.ts";
import type { Recorder } from "../agent.ts";
import { contentText } from "../shared/blocks.ts";
import { Inheritance } from "../shared/forks.ts";
import { readRecords } from "../shared/lines.ts";
import { about, checklist, edit, exitIn, read, run, toolTable, write } from "../shared/tools.ts";

type Known = Facts & Readonly<{ sessionId: string }>;

const callOf = toolTable({
  Bash: run,
  Read: read,
  ReadMediaFile: read,
  Edit: edit,
  Write: write,
  Grep: about("search"),
  Glob: about("search"),
  FetchURL: about("fetch"),
  WebSearch: about("fetch"),
  Agent: about("delegate"),
  AgentSwarm: about("delegate"),
  TodoList: checklist,
  Skill: about("other"),
});

/** The record holds the expanded text, so the typed line is rebuilt from its origin. */
function slashCommand(origin: Json): string {
  const name = text(origin.skillName) ?? text(origin.commandName) ?? "skill";
  return `/${name} ${text(origin.skillArgs) ?? text(origin.commandArgs) ?? ""}`.trim();
}

class Wire {
  readonly #known: Known;
  readonly #out: Recorder;
  #cwd: string | undefined;
  #model: string | undefined;
  /** The `!` line that awaits its output. */
  #shell: Notice | undefined;
  #interrupted = false;
  /** The first entry of each turn that an undo can reach. */
  #turns: number[] = [];
  readonly #delegations = new Map<unknown, string | undefined>();

  constructor(known: Known, out: Recorder) {
    this.#known = known;
    this.#out = out;
    this.#cwd = known.cwd;
  }

  take(row: Json, at: Time): void {
    const { type } = row;
    if (type === "context.append_message") this.#appended(record(row.message), at);
    else if (type === "turn.prompt" || type === "turn.steer") this.#asked(row, at);
    else if (type === "context.append_loop_event") this.#step(record(row.event), at);
    else if (type === "llm.request") this.#model = text(row.model);
    else if (type === "usage.record") this.#usage(row, at);
    else if (type === "subagent.spawned") this.#delegations.set(row.parentToolCallId, text(row.subagentId));
    else if (type === "context.apply_compaction") this.#notice("compacted", at);
    else if (type === "context.undo") this.#undo(number(row.count) ?? 0);
    else if (type === "context.clear") this.#clear(at);
    else if (type === "turn.cancel") this.#interrupt(at);
    else if (type === "turn.ended") this.#ended(row, at);
    else if (type === "profile.bind") this.#workIn(text(record(row.environmentDisclosure).cwd));
    else if (typeof type !== "string") this.#out.skip();
  }

  flush(): void {
    if (this.#shell) this.#out.add(this.#shell);
    this.#shell = undefined;
  }

  #notice(notice: Notice["notice"], at: Time, shown?: string): void {
    this.flush();
    this.#out.add({ type: "notice", at, notice, text: shown });
  }

  #workIn(folder: string | undefined): void {
    this.#cwd ||= folder;
    this.#out.facts({ cwd: this.#cwd });
  }

  #asked(row: Json, at: Time): void {
    this.flush();
    this.#interrupted = false;
    const origin = record(row.origin);
    const said = contentText(row.input).trim();
    const images = records(row.input).filter(({ type }) => type === "image_url").length || undefined;
    if (origin.trigger === "user-slash") {
      this.#turns.push(this.#out.next);
      this.#out.add({ type: "prompt", at, text: slashCommand(origin), images });
    } else if (origin.kind === "system_trigger" && this.#known.parentId) this.#notice("task", at, said);
    else if ((origin.kind ?? "user") === "user" && (said || images)) {
      this.#turns.push(this.#out.next);
      this.#out.add({ type: "prompt", at, text: said, images });
    }
  }

  #appended({ origin, content }: Json, at: Time): void {
    const { kind, phase } = record(origin);
    if (kind !== "shell_command") return;
    const shown = contentText(content)
      .replace(/<\/?bash-(input|stdout|stderr)>/g, "")
      .trim();
    if (phase !== "output") this.flush();
    const line = this.#shell ?? { type: "notice", at, notice: "shell" };
    this.#shell = { ...line, text: [line.text, shown].filter(Boolean).join("\n") };
  }

  #step(event: Json, at: Time): void {
    this.flush();
    if (event.type === "content.part") {
      const part = record(event.part);
      const said = part.type === "think" ? text(part.think) : part.type === "text" ? text(part.text) : undefined;
      if (said?.trim()) this.#out.add({ type: part.type === "think" ? "thinking" : "reply", at, text: said });
    } else if (event.type === "tool.call") {
      const call = callOf({ at, id: event.toolCallId, name: event.name, input: event.args, cwd: this.#cwd });
      if (call.action === "delegate") this.#delegations.set(call.id, this.#delegations.get(call.id));
      this.#out.add(call);
    } else if (event.type === "tool.result") this.#result(text(event.toolCallId) ?? "", record(event.result), at);
  }

  #result(callId: string, result: Json, at: Time): void {
    const output = contentText(result.output);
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
      exitCode: failed ? exitIn(output, /Command failed with exit code: (\d+)/).exitCode : undefined,
      durationMs: number(result.durationMs),
      childId: child && `${this.#known.sessionId}:${child}`,
    });
  }

  /** The record's own `model` is only an alias from the settings. */
  #usage(row: Json, at: Time): void {
    const usage = record(row.usage);
    const model = this.#model ?? text(row.model);
    this.#out.facts({ model });
    this.#out.add({
      type: "usage",
      at,
      model: model ?? null,
      input: number(usage.inputOther) ?? null,
      output: number(usage.output) ?? null,
      cacheRead: number(usage.inputCacheRead) ?? null,
      cacheWrite: number(usage.inputCacheCreation) ?? null,
    });
  }

  #undo(count: number): void {
    this.flush();
    const [first] = count >= 1 ? this.#turns.splice(-count) : [];
    if (first !== undefined) this.#out.rewind(first);
  }

  #clear(at: Time): void {
    this.#notice("command", at, "/clear");
    this.#turns = [];
  }

  #interrupt(at: Time): void {
    if (!this.#interrupted) this.#notice("interrupted", at);
    this.#interrupted = true;
  }

  #ended({ reason, error }: Json, at: Time): void {
    if (reason === "cancelled") this.#interrupt(at);
    if (reason === "failed") this.#notice("error", at, text(record(error).message));
  }
}

export function readWire(path: string, known: Known, forkedAt: Time, out: Recorder): void {
  const wire = new Wire(known, out);
  const inheritance = new Inheritance(out, forkedAt);
  readRecords(path, out, (row) => {
    const at = time(row.time);
    if (inheritance.endsAt(at)) wire.flush();
    inheritance.reach(at);
    wire.take(row, at);
  });
  wire.flush();
  inheritance.end();
}
