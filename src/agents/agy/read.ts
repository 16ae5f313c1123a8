import { basename, dirname } from "node:path";
import type { Time, ToolCall, Usage } from "../../model/event.ts";
import { asNumber, asRecord, asRecords, asText, asTime, type Json, parseJson } from "../../model/json.ts";
import { getErrorCode } from "../../model/user-error.ts";
import type { Recorder, Source } from "../agent.ts";
import { readText } from "../shared/documents.ts";
import { extractElement } from "../shared/elements.ts";
import { createUserEntry } from "../shared/events.ts";
import { readRecords } from "../shared/lines.ts";
import { parseAgyCall, parseAgyResult } from "./calls.ts";
import { ARTIFACTS } from "./sources.ts";
import { type AgyStore, readAgyStore } from "./store.ts";

const ADDED = /<(?:ADDITIONAL_METADATA|USER_SETTINGS_CHANGE)>/;
const MODEL = /`Model Selection` from .{1,100}? to (.{1,100}?)\.(?:\s|$)/;
const OBJECTIVE = /^# USER Objective:\s*([^#\s].*)/m;

class Conversation {
  /** The plans that the transcript shows being written. */
  readonly plans = new Set<string | undefined>();
  readonly #source: Source;
  readonly #out: Recorder;
  readonly #cwd: string | undefined;
  /** Both are queues, oldest first. Calls have no ids, so a result belongs to the oldest unanswered one. */
  readonly #usage: Usage[];
  #unanswered: ToolCall[] = [];
  #titled = false;

  constructor(source: Source, store: AgyStore | undefined, out: Recorder) {
    this.#source = source;
    this.#out = out;
    this.#cwd = source.facts?.cwd ?? store?.cwd;
    this.#usage = store?.usage ?? [];
    out.facts({ cwd: this.#cwd, title: store?.title });
  }

  addStep(step: Json): void {
    const at = asTime(step.created_at);
    const content = asText(step.content) ?? "";
    if (step.type === "USER_INPUT") this.#readRequest(content, at);
    else if (step.type === "PLANNER_RESPONSE") this.#readResponse(step, content, at);
    else if (step.type === "CHECKPOINT") this.#readTitle(content);
    else if (step.type === "ERROR_MESSAGE") this.#out.add({ type: "notice", at, notice: "error", text: content });
    else if (step.source === "MODEL")
      this.#out.add(parseAgyResult(step, this.#unanswered.shift(), at, this.#readBackgroundOutput(step)));
  }

  /** Token counts are stored separately from the steps, so they are matched to turns by time. */
  recordUsageUntil(end: number): void {
    const later = this.#usage.findIndex(({ at }) => (at ?? Number.MAX_VALUE) >= end);
    for (const usage of this.#usage.splice(0, later < 0 ? this.#usage.length : later)) {
      this.#out.add(usage);
      this.#out.facts({ model: usage.model ?? undefined });
    }
  }

  #readRequest(content: string, at: Time): void {
    this.recordUsageUntil(at ?? 0);
    this.#unanswered = [];
    const typed = (extractElement(content, "USER_REQUEST") ?? content.split(ADDED, 1)[0] ?? "").trim();
    this.#out.facts({ model: MODEL.exec(content.split("<USER_SETTINGS_CHANGE>")[1] ?? "")?.[1] });
    for (const entry of createUserEntry(at, typed, 0, this.#source.facts?.parentId !== undefined)) this.#out.add(entry);
  }

  #readResponse(step: Json, content: string, at: Time): void {
    const out = this.#out;
    const thinking = asText(step.thinking)?.trim();
    if (thinking) out.add({ type: "thinking", at, text: thinking });
    if (content.trim()) out.add({ type: "reply", at, text: content });
    out.facts({ model: asText(step.model) || undefined });
    const encoded = basename(this.#source.path) !== "transcript_full.jsonl";
    for (const given of asRecords(step.tool_calls)) {
      const call = parseAgyCall(given, String(out.next), at, this.#cwd, encoded);
      if (call.plan) this.plans.add(call.subject);
      this.#unanswered.push(call);
      out.add(call);
    }
  }

  #readTitle(checkpoint: string): void {
    if (!this.#titled) this.#out.facts({ title: OBJECTIVE.exec(checkpoint)?.[1] });
    this.#titled = true;
  }

  #readBackgroundOutput(step: Json): string {
    if (step.status !== "RUNNING") return "";
    const task = /\btask-\d+/.exec(asText(step.content) ?? "")?.[0] ?? `task-${asNumber(step.step_index)}`;
    const log = this.#source.others?.find((path) => basename(path) === `${task}.log`);
    return log ? readText(log) : "";
  }
}

/** If there is a transcript, a damaged database loses only the token counts. A busy database is retried later. */
function loadStore({ path, others = [] }: Source, out: Recorder): AgyStore | undefined {
  if (path.endsWith(".db")) return readAgyStore(path, true);
  const file = others.find((other) => other.endsWith(".db"));
  try {
    return file ? readAgyStore(file, false) : undefined;
  } catch (error) {
    if (getErrorCode(error) === "EBUSY") throw error;
    out.skip();
    return undefined;
  }
}

/** No call records who wrote these files, and the user can edit them too. */
function addArtifacts(files: readonly string[], shown: ReadonlySet<string | undefined>, out: Recorder): void {
  for (const path of files.filter((file) => ARTIFACTS.includes(basename(file)) && !shown.has(basename(file)))) {
    const metadata = `${path}.metadata.json`;
    const at = files.includes(metadata) ? asTime(asRecord(parseJson(readText(metadata))).updatedAt) : null;
    const written = readText(path).trim();
    const proposal = basename(path) === "implementation_plan.md" || undefined;
    if (written) out.add({ type: "unknown", at, text: written, proposal });
  }
}

export function readAgyConversation(source: Source, out: Recorder): undefined {
  const { path, others = [] } = source;
  const store = loadStore(source, out);
  const conversation = new Conversation(source, store, out);
  const stored = path.endsWith(".db");
  out.facts({ id: stored ? basename(path, ".db") : basename(dirname(dirname(dirname(path)))) });
  if (stored) for (const step of store?.steps ?? []) conversation.addStep(step);
  else readRecords(path, out, (step) => conversation.addStep(step));
  conversation.recordUsageUntil(Number.POSITIVE_INFINITY);
  addArtifacts(others, conversation.plans, out);
}
