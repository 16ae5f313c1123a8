/** Reads a session of Vibe's unified store. */
import { basename, dirname, join } from "node:path";
import type { Event, Time, ToolResult, Usage } from "../../model/event.ts";
import { asRecord, asRecords, asText, asTexts, asTime, type Json } from "../../model/json.ts";
import type { Session, SessionFacts } from "../../model/session.ts";
import type { Recorder, Source } from "../agent.ts";
import { collectArgumentValues } from "../shared/arguments.ts";
import { countImages, joinBlockTexts } from "../shared/blocks.ts";
import { createSpeech, createUsage, createUserEntry, subtractCached } from "../shared/events.ts";
import { UNCOUNTED } from "../shared/lines.ts";
import { toExitStatus } from "../shared/tools.ts";
import { TrackedFs } from "../shared/tracked-fs.ts";
import { type Projection, readProjection } from "./store.ts";
import { describeCall } from "./tools.ts";
import { META } from "./transcript.ts";

const CAUSES = new Map<unknown, ToolResult["cause"]>([
  ["skipped", "refused"],
  ["cancelled", "cancelled"],
]);

function readOutput({ output, outputText, error, reason }: Json): { said: string; exitCode: unknown } {
  const result = asRecord(asRecord(output).structured_content ?? output);
  const streams = asTexts([result.stdout, result.stderr]);
  const structured = streams.length > 0 ? streams : collectArgumentValues(asText(result.content) ?? result);
  const problem = asText(asRecord(error).message) ?? asText(reason);
  const shown = asText(outputText) ? [outputText] : problem ? streams : structured;
  return { said: [...new Set([...shown, problem])].filter(Boolean).join("\n"), exitCode: result.returncode };
}

/** An effect is a call together with its result. */
function readEffect(entry: Json, at: Time, cwd: string | undefined): Event[] {
  const { toolName, input, childSessionId } = asRecord(entry.detail);
  const name = asText(toolName) ?? "";
  const call = { ...describeCall({ at, id: entry.id, name: name.split(".").at(-1), input, cwd }), name };
  const state = asRecord(entry.state);
  const cause = CAUSES.get(state.status);
  if (!cause && state.status !== "completed" && state.status !== "failed") return [call];
  const { said, exitCode } = readOutput(state);
  const exit = toExitStatus(exitCode);
  const failed = exit.failed || state.status !== "completed";
  const endedAt = asTime(entry.updatedAt) ?? at;
  const childId = asText(childSessionId);
  const events: Event[] = [
    call,
    { type: "result", at: endedAt, callId: call.id, text: said, ...exit, failed, cause, childId },
  ];
  const answers = name.endsWith("ask_user_question") ? asRecord(asRecord(state.output).structured_content).answers : [];
  for (const answer of asTexts(asRecords(answers).map((each) => each.answer)))
    events.push({ type: "prompt", at: endedAt, text: answer, role: "remark" });
  return events;
}

const isImported = ({ id }: Json) => /^imported-\d/.test(asText(id) ?? "");

function readMessage(entry: Json, at: Time, { subagent }: SessionFacts): Event[] {
  const said = joinBlockTexts(entry.content);
  if (entry.role === "assistant") return createSpeech("reply", at, said);
  // A fork's copies do not keep the source of what they copy.
  const isInjected = entry.source === "harness" && !isImported(entry);
  return entry.role === "user" && !isInjected ? createUserEntry(at, said, countImages(entry.content), subagent) : [];
}

function readEntry(entry: Json, facts: SessionFacts): Event[] {
  const at = asTime(entry.createdAt);
  switch (entry.type) {
    case "message":
      return readMessage(entry, at, facts);
    case "reasoning": {
      const thought = asText(entry.text)?.replace(/^\[redacted\]$/, "") || asTexts(entry.summary).join("\n");
      return createSpeech("thinking", at, thought);
    }
    case "effect":
      return readEffect(entry, at, facts.cwd);
    case "checkpoint":
      return entry.kind === "compaction" && !asRecord(entry.details).error
        ? [{ type: "notice", at, notice: "compacted" }]
        : [];
    default:
      return [];
  }
}

function readFacts(folder: string, { state, runtime }: Projection): SessionFacts {
  const meta = new TrackedFs().json(join(folder, META));
  const session = asRecord(state.session);
  const id = basename(folder);
  const subagent = id.startsWith("child-") || asRecord(runtime.identity).kind === "subagent";
  const parent = asText(session.parentSessionId) || asText(meta.parent_session_id) || undefined;
  const imported = asText(asRecord(asRecord(runtime.import_provenance ?? meta.import_provenance).source).session_id);
  return {
    id,
    subagent,
    parentId: subagent ? parent : undefined,
    forkedFrom: subagent ? undefined : [parent, imported].find((origin) => origin && origin !== id),
    cwd:
      asText(asRecord(runtime.session_metadata).cwd) ||
      asText(asRecord(meta.environment).working_directory) ||
      undefined,
    title: asText(session.title) || asText(meta.title) || undefined,
    branch: asText(meta.git_branch),
    model: asText(session.model) || asText(asRecord(meta.config).active_model),
    archived: Boolean(meta.archived_at),
  };
}

/** The totals of input include the cached tokens. */
function readUsage({ tokenUsage, updatedAt }: Json, { model }: SessionFacts): Usage[] {
  const { inputTokens, outputTokens, cachedInputTokens } = asRecord(tokenUsage);
  const usage = createUsage(asTime(updatedAt), model, [inputTokens, outputTokens, cachedInputTokens]);
  return usage.input === null ? [] : [{ ...subtractCached(usage), summed: true }];
}

export function readUnifiedSession({ path }: Source, out: Recorder): undefined {
  const projection = readProjection(path, out);
  const facts = readFacts(dirname(path), projection);
  out.facts(facts);
  for (const entry of projection.entries.values()) {
    out.count?.(entry);
    for (const event of readEntry(entry, facts)) out.add(event);
    if (facts.forkedFrom && isImported(entry)) out.inherit();
  }
  const { status, completedAt, error } = asRecord(projection.state.latestTurn);
  const at = asTime(completedAt);
  if (status === "interrupted") out.add({ type: "notice", at, notice: "interrupted" });
  if (status === "failed") out.add({ type: "notice", at, notice: "error", text: asText(asRecord(error).message) });
  for (const usage of readUsage(asRecord(projection.state.session), facts)) out.add(usage);
}

export function listRawEntries({ path }: Session): string[] {
  return Array.from(readProjection(path, UNCOUNTED).entries.values(), (entry) => `${JSON.stringify(entry)}\n`);
}
