import { basename } from "node:path";
import type { Entry, Time, ToolCall } from "../../model/event.ts";
import { isRecord, type Json, parseJson, record, records, text, time } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { callOf, resultOf } from "../kiro/tools.ts";
import { contentText } from "../shared/blocks.ts";
import { createdFile, replacedIn } from "../shared/changes.ts";
import { readDocument, readText } from "../shared/documents.ts";
import { givenTitle } from "../shared/title.ts";
import { about, exitOf, onFile, remove, toolTable } from "../shared/tools.ts";
import { folderOf } from "./sources.ts";

const STUB = "On it.";
const INJECTED = /^(# System Prompt|# Identity|<identity>|## Included Rules|You are operating in a workspace)/;
const NOT_TOOLS = new Set(["model", "intentClassification", "steering", "taskStatus"]);

const replace = onFile("edit", (path, { originalContent, modifiedContent }) =>
  replacedIn(path, [{ before: text(originalContent) ?? "", after: text(modifiedContent) ?? "" }]),
);
const create = onFile("write", (path, { modifiedContent }) => createdFile(path, text(modifiedContent) ?? ""));
const actionOf = toolTable({
  create,
  write: create,
  replace,
  append: replace,
  delete: remove,
  search: about("search"),
});

function callIn({ actionType: name, actionId: id, input }: Json, at: Time, cwd: string | undefined): ToolCall {
  const { toolName, toolArgs } = record(input);
  if (name === "mcp") return actionOf({ at, id, name: `mcp:${text(toolName) ?? ""}`, input: toolArgs, cwd });
  const call = actionOf({ at, id, name, input, cwd });
  return call.action === "other" ? callOf({ at, id, name, input, cwd }) : call;
}

/** `context` and `input` repeat the system prompt and the earlier turns. */
function* entriesOf(execution: Json, cwd: string | undefined): Generator<Entry> {
  for (const [index, action] of records(execution.actions).entries()) {
    const at = time(action.emittedAt) ?? time(execution.startTime);
    const type = text(action.actionType);
    const output = record(action.output);
    const said = text(output.message);
    if (type === "say" || type === "reasoning") {
      if (said?.trim()) yield { type: type === "say" ? "reply" : "thinking", at, text: said };
    } else if (type && !NOT_TOOLS.has(type) && isRecord(action.input)) {
      const call = callIn({ actionId: `${text(execution.executionId)}:${index}`, ...action }, at, cwd);
      yield call;
      if (execution.status === "running" && !action.output) continue;
      const result = resultOf(call.id, [output.response ?? output.output ?? action.output], "success", at);
      yield { ...result, ...exitOf(output.exitCode) };
    }
  }
  if (execution.status === "aborted") yield { type: "notice", at: time(execution.endTime), notice: "interrupted" };
}

function executionsOf({ others = [] }: Source, cwd: string | undefined, out: Recorder) {
  const executions = new Map<unknown, { startedAt: Time; running: boolean; entries: Entry[] }>();
  for (const path of others) {
    const execution = record(parseJson(readText(path)));
    const { executionId, startTime, status } = execution;
    if (!executionId) out.skip();
    else
      executions.set(executionId, {
        startedAt: time(startTime),
        running: status === "running",
        entries: [...entriesOf(execution, cwd)],
      });
  }
  return executions;
}

/**
 * The session's file has the prompts, but usually only a stub for each reply. The full reply is in the execution's
 * file.
 */
export function readWorkspaceSession(source: Source, out: Recorder): void {
  const session = record(readDocument(source.path));
  const cwd = folderOf(session) ?? source.facts?.cwd;
  const executions = executionsOf(source, cwd, out);
  const history = records(session.history);
  let firstPrompt: string | undefined;
  for (const [index, item] of history.entries()) {
    const { role, content } = record(item.message);
    const said = contentText(content);
    if (role === "user" && said.trim()) {
      firstPrompt ??= said;
      out.add({ type: "prompt", at: executions.get(history[index + 1]?.executionId)?.startedAt ?? null, text: said });
    }
    if (role !== "assistant") continue;
    const execution = executions.get(item.executionId);
    const entries = execution?.entries.splice(0) ?? [];
    for (const entry of entries) out.add(entry);
    const isTold = execution && (said.trim() === STUB || entries.some(({ type }) => type === "reply"));
    if (said.trim() && !isTold) out.add({ type: "reply", at: execution?.startedAt ?? null, text: said });
    out.facts({ midTurn: execution?.running ?? false });
  }
  const id = text(session.sessionId) || basename(source.path, ".json");
  out.facts({ id, cwd, title: givenTitle(text(session.title), firstPrompt), resumable: false });
}

/** Reads the oldest format, which has one file for each execution. */
export function readChat({ path }: Source, out: Recorder): void {
  const { executionId, chat, metadata } = record(readDocument(path));
  const { modelId, startTime, endTime } = record(metadata);
  const at = time(startTime);
  const id = text(executionId) || basename(path, ".chat");
  out.facts({ id, model: text(modelId), modifiedAt: time(endTime) ?? undefined, resumable: false });
  for (const { role, content } of records(chat)) {
    const said = contentText(content).trim();
    const typed = said.replace(/<\/?kiro-ide-message>/g, "").trim();
    if (role === "human" && typed && !INJECTED.test(said)) out.add({ type: "prompt", at, text: typed });
    else if (role === "bot" && said && said !== "I will follow these instructions.")
      out.add({ type: "reply", at, text: said });
  }
}
