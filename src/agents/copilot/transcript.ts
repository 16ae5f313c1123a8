import type { Notice, Time, ToolCall } from "../../model/event.ts";
import { asNumber, asRecord, asRecords, asText, asTime, type Json } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { readText } from "../shared/documents.ts";
import { readRecords } from "../shared/lines.ts";
import { dropDefaultTitle } from "../shared/title.ts";
import { parseSessionId } from "./sources.ts";
import { findSubagentId, getSubagent } from "./subagents.ts";
import { UsageTracker } from "./tokens.ts";
import { parseCopilotCall, parseCopilotResult } from "./tools.ts";

/** The events of a session, or of one subagent. */
class Transcript {
  readonly tokens: UsageTracker;
  firstPrompt: string | undefined;
  readonly #out: Recorder;
  readonly #subagent: string | undefined;
  readonly #seen = new Set<string>();
  readonly #open = new Map<unknown, ToolCall>();
  readonly #shellLines = new Map<unknown, string>();
  readonly children = new Map<unknown, string>();
  #cwd: string | undefined;
  #model: string | undefined;

  constructor(out: Recorder, subagent?: string) {
    this.#out = out;
    this.#subagent = subagent;
    this.tokens = new UsageTracker(out);
  }

  /** A resumed session runs in the folder that it began in. */
  setContext(context: Json): void {
    const folder = asText(context.cwd) || undefined;
    if (folder && this.#cwd) this.#out.folder(folder);
    else this.#out.facts({ cwd: folder });
    this.#cwd = folder ?? this.#cwd;
    this.#out.facts({ branch: asText(context.branch) || undefined });
  }

  addRow(row: Json): void {
    const data = asRecord(row.data);
    const at = asTime(row.timestamp);
    const owner = findSubagentId(row);
    // Totals at shutdown include the subagents, so the fallback counts include them too.
    if (row.type === "assistant.message" && !this.#subagent)
      this.tokens.addOutput(asNumber(data.outputTokens), asText(data.model) ?? this.#model, at);
    if (owner === this.#subagent) this.#readOwnRow(row, data, at);
    else if (owner && row.type === "subagent.started") this.children.set(data.toolCallId, owner);
  }

  #readOwnRow(row: Json, data: Json, at: Time): void {
    switch (row.type) {
      case "session.start":
      case "session.resume":
        this.tokens.endRun();
        this.setContext(asRecord(data.context));
        this.#setModel(data.selectedModel);
        break;
      case "session.context_changed":
        this.setContext(data);
        break;
      case "session.model_change":
        this.#setModel(data.newModel);
        break;
      case "user.message":
        this.#readUser(data, at);
        break;
      case "assistant.message":
        this.#readAssistant(data, at);
        break;
      case "tool.execution_start":
        this.#addCall(data.toolCallId, data.toolName, data.arguments, at);
        break;
      case "tool.user_requested":
        this.#shellLines.set(data.toolCallId, asText(asRecord(data.arguments).command) ?? "");
        break;
      case "tool.execution_complete":
        this.#addResult(data, at);
        break;
      case "session.usage_record":
        this.tokens.addRequest(row, at);
        break;
      case "session.shutdown":
        this.tokens.addShutdownTotals(data, at);
        break;
      case "session.compaction_complete":
        if (data.success !== false) this.#addNotice("compacted", at, asText(data.summaryContent));
        this.tokens.addCompaction(asRecord(data.compactionTokensUsed), this.#model, at);
        break;
      case "session.error":
        this.#addNotice("error", at, asText(data.message));
        break;
      case "abort":
        this.#addNotice("interrupted", at);
    }
  }

  #addNotice(notice: Notice["notice"], at: Time, said?: string): void {
    this.#out.add({ type: "notice", at, notice, text: said });
  }

  #setModel(model: unknown): void {
    this.#model = asText(model) || this.#model;
    this.#out.facts({ model: this.#model });
  }

  #readUser(data: Json, at: Time): void {
    const said = asText(data.content) ?? "";
    const images = asRecords(data.attachments).filter(({ mimeType }) => asText(mimeType)?.startsWith("image/")).length;
    if (!said.trim() && !images) return;
    if (this.#subagent) this.#addNotice("task", at, said);
    else if ((!data.source || data.source === "user") && !data.isAutopilotContinuation) {
      this.firstPrompt ??= said;
      this.#out.add({ type: "prompt", at, text: said, images: images || undefined });
    }
  }

  #readAssistant(data: Json, at: Time): void {
    this.#setModel(data.model);
    const [thought, reply] = [asText(data.reasoningText), asText(data.content)];
    if (thought?.trim()) this.#out.add({ type: "thinking", at, text: thought });
    if (reply?.trim()) this.#out.add({ type: "reply", at, text: reply });
    for (const request of asRecords(data.toolRequests)) {
      this.#seen.delete(asText(request.toolCallId) ?? "");
      this.#addCall(request.toolCallId, request.name, request.arguments, at);
    }
    this.tokens.release();
  }

  /** A call is written when it is asked for, and again when it starts. */
  #addCall(id: unknown, name: unknown, input: unknown, at: Time): void {
    if (this.#seen.has(asText(id) ?? "") || this.#shellLines.has(id)) return;
    const call = parseCopilotCall({ at, id, name, input, cwd: this.#cwd });
    this.#seen.add(call.id);
    this.#open.set(id, call);
    this.#out.add(call);
  }

  #addResult(data: Json, at: Time): void {
    const id = data.toolCallId;
    const result = parseCopilotResult(data, this.#open.get(id), this.#cwd, at);
    this.#open.delete(id);
    const line = this.#shellLines.get(id);
    if (line === undefined && !data.isUserRequested) this.#out.add({ ...result, childId: this.children.get(id) });
    else this.#addNotice("shell", at, `${line ?? ""}\n${result.text}`.trim());
  }
}

function readWorkspace(path: string, out: Recorder): Json {
  // Loaded here, so that commands which read no session do not wait for it.
  const { parse }: typeof import("yaml") = require("yaml");
  const source = readText(path);
  try {
    return asRecord(parse(source, { schema: "failsafe", logLevel: "error" }));
  } catch {
    out.skip();
    return {};
  }
}

function readSubagent(source: Source, out: Recorder): void {
  const { rows, context, task, children } = getSubagent(source.path);
  const transcript = new Transcript(out, source.facts?.id);
  transcript.setContext(context);
  out.facts({ title: asText(task.description) });
  if (asText(task.prompt) && !rows.some(({ type }) => type === "user.message"))
    out.add({ type: "notice", at: asTime(rows[0]?.timestamp), notice: "task", text: asText(task.prompt) });
  for (const [callId, childId] of children) transcript.children.set(callId, childId);
  for (const row of rows) transcript.addRow(row);
  transcript.tokens.endRun();
}

function readSession({ path, others }: Source, out: Recorder): void {
  const workspace = others?.[0] ? readWorkspace(others[0], out) : {};
  const transcript = new Transcript(out);
  transcript.setContext(workspace);
  readRecords(path, out, (row) => transcript.addRow(row));
  transcript.tokens.endRun();
  const name = asText(workspace.name) || asText(workspace.summary);
  out.facts({
    id: parseSessionId(path),
    title: workspace.user_named === "true" ? name : dropDefaultTitle(name, transcript.firstPrompt),
  });
}

export function readCopilotTranscript(source: Source, out: Recorder): undefined {
  (source.facts?.parentId ? readSubagent : readSession)(source, out);
}
