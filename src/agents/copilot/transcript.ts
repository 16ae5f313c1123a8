import type { Notice, Time, ToolCall } from "../../model/event.ts";
import { type Json, number, record, records, text, time } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { readText } from "../shared/documents.ts";
import { readRecords } from "../shared/lines.ts";
import { givenTitle } from "../shared/title.ts";
import { idOfFile } from "./sources.ts";
import { ownerOf, subagentAt } from "./subagents.ts";
import { Tokens } from "./tokens.ts";
import { callOf, resultOf } from "./tools.ts";

/** The events of a session, or of one subagent. */
class Transcript {
  readonly tokens: Tokens;
  firstPrompt: string | undefined;
  readonly #out: Recorder;
  readonly #subagent: string | undefined;
  readonly #seen = new Set<string>();
  readonly #open = new Map<unknown, ToolCall>();
  readonly #shellLines = new Map<unknown, string>();
  readonly #children = new Map<unknown, string>();
  #cwd: string | undefined;
  #model: string | undefined;

  constructor(out: Recorder, subagent?: string) {
    this.#out = out;
    this.#subagent = subagent;
    this.tokens = new Tokens(out);
  }

  /** A resumed session runs in the folder that it began in. */
  place(context: Json): void {
    const folder = text(context.cwd) || undefined;
    if (folder && this.#cwd) this.#out.folder(folder);
    else this.#out.facts({ cwd: folder });
    this.#cwd = folder ?? this.#cwd;
    this.#out.facts({ branch: text(context.branch) || undefined });
  }

  started(callId: unknown, childId: string): void {
    this.#children.set(callId, childId);
  }

  take(row: Json): void {
    const data = record(row.data);
    const at = time(row.timestamp);
    const owner = ownerOf(row);
    // Totals at shutdown include the subagents, so the fallback counts include them too.
    if (row.type === "assistant.message" && !this.#subagent)
      this.tokens.output(number(data.outputTokens), text(data.model) ?? this.#model, at);
    if (owner === this.#subagent) this.#own(row, data, at);
    else if (owner && row.type === "subagent.started") this.started(data.toolCallId, owner);
  }

  #own(row: Json, data: Json, at: Time): void {
    switch (row.type) {
      case "session.start":
      case "session.resume":
        this.tokens.endRun();
        this.place(record(data.context));
        this.#use(data.selectedModel);
        break;
      case "session.context_changed":
        this.place(data);
        break;
      case "session.model_change":
        this.#use(data.newModel);
        break;
      case "user.message":
        this.#user(data, at);
        break;
      case "assistant.message":
        this.#assistant(data, at);
        break;
      case "tool.execution_start":
        this.#call(data.toolCallId, data.toolName, data.arguments, at);
        break;
      case "tool.user_requested":
        this.#shellLines.set(data.toolCallId, text(record(data.arguments).command) ?? "");
        break;
      case "tool.execution_complete":
        this.#result(data, at);
        break;
      case "session.usage_record":
        this.tokens.request(row, at);
        break;
      case "session.shutdown":
        this.tokens.shutdown(data, at);
        break;
      case "session.compaction_complete":
        if (data.success !== false) this.#notice("compacted", at, text(data.summaryContent));
        this.tokens.compaction(record(data.compactionTokensUsed), this.#model, at);
        break;
      case "session.error":
        this.#notice("error", at, text(data.message));
        break;
      case "abort":
        this.#notice("interrupted", at);
    }
  }

  #notice(notice: Notice["notice"], at: Time, said?: string): void {
    this.#out.add({ type: "notice", at, notice, text: said });
  }

  #use(model: unknown): void {
    this.#model = text(model) || this.#model;
    this.#out.facts({ model: this.#model });
  }

  #user(data: Json, at: Time): void {
    const said = text(data.content) ?? "";
    const images = records(data.attachments).filter(({ mimeType }) => text(mimeType)?.startsWith("image/")).length;
    if (!said.trim() && !images) return;
    if (this.#subagent) this.#notice("task", at, said);
    else if ((!data.source || data.source === "user") && !data.isAutopilotContinuation) {
      this.firstPrompt ??= said;
      this.#out.add({ type: "prompt", at, text: said, images: images || undefined });
    }
  }

  #assistant(data: Json, at: Time): void {
    this.#use(data.model);
    const [thought, reply] = [text(data.reasoningText), text(data.content)];
    if (thought?.trim()) this.#out.add({ type: "thinking", at, text: thought });
    if (reply?.trim()) this.#out.add({ type: "reply", at, text: reply });
    for (const request of records(data.toolRequests)) {
      this.#seen.delete(text(request.toolCallId) ?? "");
      this.#call(request.toolCallId, request.name, request.arguments, at);
    }
    this.tokens.release();
  }

  /** A call is written when it is asked for, and again when it starts. */
  #call(id: unknown, name: unknown, input: unknown, at: Time): void {
    if (this.#seen.has(text(id) ?? "") || this.#shellLines.has(id)) return;
    const call = callOf({ at, id, name, input, cwd: this.#cwd });
    this.#seen.add(call.id);
    this.#open.set(id, call);
    this.#out.add(call);
  }

  #result(data: Json, at: Time): void {
    const id = data.toolCallId;
    const result = resultOf(data, this.#open.get(id), this.#cwd, at);
    this.#open.delete(id);
    const line = this.#shellLines.get(id);
    if (line === undefined && !data.isUserRequested) this.#out.add({ ...result, childId: this.#children.get(id) });
    else this.#notice("shell", at, `${line ?? ""}\n${result.text}`.trim());
  }
}

function readWorkspace(path: string, out: Recorder): Json {
  // Loaded here, so that commands which read no session do not wait for it.
  const { parse }: typeof import("yaml") = require("yaml");
  const source = readText(path);
  try {
    return record(parse(source, { schema: "failsafe", logLevel: "error" }));
  } catch {
    out.skip();
    return {};
  }
}

function readSubagent(source: Source, out: Recorder): void {
  const { rows, context, task, children } = subagentAt(source.path);
  const transcript = new Transcript(out, source.facts?.id);
  transcript.place(context);
  out.facts({ title: text(task.description) });
  if (text(task.prompt) && !rows.some(({ type }) => type === "user.message"))
    out.add({ type: "notice", at: time(rows[0]?.timestamp), notice: "task", text: text(task.prompt) });
  for (const [callId, childId] of children) transcript.started(callId, childId);
  for (const row of rows) transcript.take(row);
  transcript.tokens.endRun();
}

function readSession({ path, others }: Source, out: Recorder): void {
  const workspace = others?.[0] ? readWorkspace(others[0], out) : {};
  const transcript = new Transcript(out);
  transcript.place(workspace);
  readRecords(path, out, (row) => transcript.take(row));
  transcript.tokens.endRun();
  const name = text(workspace.name) || text(workspace.summary);
  out.facts({
    id: idOfFile(path),
    title: workspace.user_named === "true" ? name : givenTitle(name, transcript.firstPrompt),
  });
}

export function readTranscript(source: Source, out: Recorder): undefined {
  (source.facts?.parentId ? readSubagent : readSession)(source, out);
}
