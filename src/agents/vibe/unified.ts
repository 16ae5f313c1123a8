/** Reads a session of Vibe's unified store. */
import { basename, dirname, join } from "node:path";
import type { Event, Time, ToolResult, Usage } from "../../model/event.ts";
import { type Json, number, record, records, text, texts, time } from "../../model/json.ts";
import type { Facts, Session } from "../../model/session.ts";
import type { Recorder, Source } from "../agent.ts";
import { argumentValues } from "../shared/arguments.ts";
import { contentText, imageCount } from "../shared/blocks.ts";
import { UNCOUNTED } from "../shared/lines.ts";
import { exitOf } from "../shared/tools.ts";
import { Disk } from "../shared/tracked-fs.ts";
import { type Projection, readProjection } from "./store.ts";
import { describeCall } from "./tools.ts";
import { META } from "./transcript.ts";

const CAUSES = new Map<unknown, ToolResult["cause"]>([
  ["skipped", "refused"],
  ["cancelled", "cancelled"],
]);

function readOutput({ output, outputText, error, reason }: Json): { said: string; exitCode: unknown } {
  const result = record(record(output).structured_content ?? output);
  const streams = texts([result.stdout, result.stderr]);
  const structured = streams.length > 0 ? streams : argumentValues(text(result.content) ?? result);
  const problem = text(record(error).message) ?? text(reason);
  const shown = text(outputText) ? [outputText] : problem ? streams : structured;
  return { said: [...new Set([...shown, problem])].filter(Boolean).join("\n"), exitCode: result.returncode };
}

/** An effect is a call together with its result. */
function readEffect(entry: Json, at: Time, cwd: string | undefined): Event[] {
  const { toolName, input, childSessionId } = record(entry.detail);
  const name = text(toolName) ?? "";
  const call = { ...describeCall({ at, id: entry.id, name: name.split(".").at(-1), input, cwd }), name };
  const state = record(entry.state);
  const cause = CAUSES.get(state.status);
  if (!cause && state.status !== "completed" && state.status !== "failed") return [call];
  const { said, exitCode } = readOutput(state);
  const exit = exitOf(exitCode);
  const failed = exit.failed || state.status !== "completed";
  const endedAt = time(entry.updatedAt) ?? at;
  const childId = text(childSessionId);
  const events: Event[] = [
    call,
    { type: "result", at: endedAt, callId: call.id, text: said, ...exit, failed, cause, childId },
  ];
  const answers = name.endsWith("ask_user_question") ? record(record(state.output).structured_content).answers : [];
  for (const answer of texts(records(answers).map((each) => each.answer)))
    events.push({ type: "prompt", at: endedAt, text: answer, role: "remark" });
  return events;
}

const isImported = ({ id }: Json) => /^imported-\d/.test(text(id) ?? "");

function readMessage(entry: Json, at: Time, { subagent }: Facts): Event[] {
  const said = contentText(entry.content);
  if (entry.role === "assistant") return said.trim() ? [{ type: "reply", at, text: said }] : [];
  const images = imageCount(entry.content) || undefined;
  // A fork's copies do not keep the source of what they copy.
  const isInjected = entry.source === "harness" && !isImported(entry);
  if (entry.role !== "user" || isInjected || (!said.trim() && !images)) return [];
  return [subagent ? { type: "notice", at, notice: "task", text: said } : { type: "prompt", at, text: said, images }];
}

function readEntry(entry: Json, facts: Facts): Event[] {
  const at = time(entry.createdAt);
  switch (entry.type) {
    case "message":
      return readMessage(entry, at, facts);
    case "reasoning": {
      const thought = text(entry.text)?.replace(/^\[redacted\]$/, "") || texts(entry.summary).join("\n");
      return thought.trim() ? [{ type: "thinking", at, text: thought }] : [];
    }
    case "effect":
      return readEffect(entry, at, facts.cwd);
    case "checkpoint":
      return entry.kind === "compaction" && !record(entry.details).error
        ? [{ type: "notice", at, notice: "compacted" }]
        : [];
    default:
      return [];
  }
}

function readFacts(folder: string, { state, runtime }: Projection): Facts {
  const meta = new Disk().json(join(folder, META));
  const session = record(state.session);
  const id = basename(folder);
  const subagent = id.startsWith("child-") || record(runtime.identity).kind === "subagent";
  const parent = text(session.parentSessionId) || text(meta.parent_session_id) || undefined;
  const imported = text(record(record(runtime.import_provenance ?? meta.import_provenance).source).session_id);
  return {
    id,
    subagent,
    parentId: subagent ? parent : undefined,
    forkedFrom: subagent ? undefined : [parent, imported].find((origin) => origin && origin !== id),
    cwd: text(record(runtime.session_metadata).cwd) || text(record(meta.environment).working_directory) || undefined,
    title: text(session.title) || text(meta.title) || undefined,
    branch: text(meta.git_branch),
    model: text(session.model) || text(record(meta.config).active_model),
    archived: Boolean(meta.archived_at),
  };
}

/** The totals of input include the cached tokens. */
function readUsage({ tokenUsage, updatedAt }: Json, { model }: Facts): Usage[] {
  const { inputTokens, outputTokens, cachedInputTokens } = record(tokenUsage);
  const [input, output = null, cacheRead = null] = [inputTokens, outputTokens, cachedInputTokens].map(number);
  if (input === undefined) return [];
  const counts = { input: Math.max(0, input - (cacheRead ?? 0)), output, cacheRead, cacheWrite: null };
  return [{ type: "usage", summed: true, at: time(updatedAt), model: model ?? null, ...counts }];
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
  const { status, completedAt, error } = record(projection.state.latestTurn);
  const at = time(completedAt);
  if (status === "interrupted") out.add({ type: "notice", at, notice: "interrupted" });
  if (status === "failed") out.add({ type: "notice", at, notice: "error", text: text(record(error).message) });
  for (const usage of readUsage(record(projection.state.session), facts)) out.add(usage);
}

export function listRawEntries({ path }: Session): string[] {
  return Array.from(readProjection(path, UNCOUNTED).entries.values(), (entry) => `${JSON.stringify(entry)}\n`);
}
