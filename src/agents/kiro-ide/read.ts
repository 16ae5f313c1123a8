import { basename } from "node:path";
import type { Entry, Time, ToolCall } from "../../model/event.ts";
import { asRecord, asRecords, asText, asTime, isRecord, type Json, parseJson } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { parseKiroCall, parseKiroResult } from "../kiro/tools.ts";
import { joinBlockTexts } from "../shared/blocks.ts";
import { createAddChange, createReplaceChange } from "../shared/changes.ts";
import { readDocument, readText } from "../shared/documents.ts";
import { createSpeech } from "../shared/events.ts";
import { dropDefaultTitle } from "../shared/title.ts";
import { createCallParser, describeBySubject, describeFileTool, remove, toExitStatus } from "../shared/tools.ts";
import { getWorkspaceFolder } from "./sources.ts";

const STUB = "On it.";
const INJECTED = /^(# System Prompt|# Identity|<identity>|## Included Rules|You are operating in a workspace)/;
const NOT_TOOLS = new Set(["model", "intentClassification", "steering", "taskStatus"]);

const replace = describeFileTool("edit", (path, { originalContent, modifiedContent }) =>
  createReplaceChange(path, [{ before: asText(originalContent) ?? "", after: asText(modifiedContent) ?? "" }]),
);
const create = describeFileTool("write", (path, { modifiedContent }) =>
  createAddChange(path, asText(modifiedContent) ?? ""),
);
const parseAction = createCallParser({
  create,
  write: create,
  replace,
  append: replace,
  delete: remove,
  search: describeBySubject("search"),
});

function parseToolCall({ actionType: name, actionId: id, input }: Json, at: Time, cwd: string | undefined): ToolCall {
  const { toolName, toolArgs } = asRecord(input);
  if (name === "mcp") return parseAction({ at, id, name: `mcp:${asText(toolName) ?? ""}`, input: toolArgs, cwd });
  const call = parseAction({ at, id, name, input, cwd });
  return call.action === "other" ? parseKiroCall({ at, id, name, input, cwd }) : call;
}

/** `context` and `input` repeat the system prompt and the earlier turns. */
function* parseEntries(execution: Json, cwd: string | undefined): Generator<Entry> {
  for (const [index, action] of asRecords(execution.actions).entries()) {
    const at = asTime(action.emittedAt) ?? asTime(execution.startTime);
    const type = asText(action.actionType);
    const output = asRecord(action.output);
    if (type === "say" || type === "reasoning")
      yield* createSpeech(type === "say" ? "reply" : "thinking", at, output.message);
    else if (type && !NOT_TOOLS.has(type) && isRecord(action.input)) {
      const call = parseToolCall({ actionId: `${asText(execution.executionId)}:${index}`, ...action }, at, cwd);
      yield call;
      if (execution.status === "running" && !action.output) continue;
      const result = parseKiroResult(call.id, [output.response ?? output.output ?? action.output], "success", at);
      yield { ...result, ...toExitStatus(output.exitCode) };
    }
  }
  if (execution.status === "aborted") yield { type: "notice", at: asTime(execution.endTime), notice: "interrupted" };
}

function readExecutions({ others = [] }: Source, cwd: string | undefined, out: Recorder) {
  const executions = new Map<unknown, { startedAt: Time; running: boolean; entries: Entry[] }>();
  for (const path of others) {
    const execution = asRecord(parseJson(readText(path)));
    const { executionId, startTime, status } = execution;
    const entries = [...parseEntries(execution, cwd)];
    if (!executionId) out.skip();
    else executions.set(executionId, { startedAt: asTime(startTime), running: status === "running", entries });
  }
  return executions;
}

/**
 * The session's file has the prompts, but usually only a stub for each reply. The full reply is in the execution's
 * file.
 */
export function readWorkspaceSession(source: Source, out: Recorder): void {
  const session = asRecord(readDocument(source.path));
  const cwd = getWorkspaceFolder(session) ?? source.facts?.cwd;
  const executions = readExecutions(source, cwd, out);
  const history = asRecords(session.history);
  let firstPrompt: string | undefined;
  for (const [index, item] of history.entries()) {
    const { role, content } = asRecord(item.message);
    const said = joinBlockTexts(content);
    if (role === "user" && said.trim()) {
      firstPrompt ??= said;
      out.add({ type: "prompt", at: executions.get(history[index + 1]?.executionId)?.startedAt ?? null, text: said });
    }
    if (role !== "assistant") continue;
    const execution = executions.get(item.executionId);
    const entries = execution?.entries.splice(0) ?? [];
    for (const entry of entries) out.add(entry);
    const isRecorded = execution && (said.trim() === STUB || entries.some(({ type }) => type === "reply"));
    if (said.trim() && !isRecorded) out.add({ type: "reply", at: execution?.startedAt ?? null, text: said });
    out.facts({ midTurn: execution?.running ?? false });
  }
  const id = asText(session.sessionId) || basename(source.path, ".json");
  out.facts({ id, cwd, title: dropDefaultTitle(asText(session.title), firstPrompt), resumable: false });
}

/** Reads the oldest format, which has one file for each execution. */
export function readKiroChat({ path }: Source, out: Recorder): void {
  const { executionId, chat, metadata } = asRecord(readDocument(path));
  const { modelId, startTime, endTime } = asRecord(metadata);
  const at = asTime(startTime);
  const id = asText(executionId) || basename(path, ".chat");
  out.facts({ id, model: asText(modelId), modifiedAt: asTime(endTime) ?? undefined, resumable: false });
  for (const { role, content } of asRecords(chat)) {
    const said = joinBlockTexts(content).trim();
    const typed = said.replace(/<\/?kiro-ide-message>/g, "").trim();
    if (role === "human" && typed && !INJECTED.test(said)) out.add({ type: "prompt", at, text: typed });
    else if (role === "bot" && said && said !== "I will follow these instructions.")
      out.add({ type: "reply", at, text: said });
  }
}
