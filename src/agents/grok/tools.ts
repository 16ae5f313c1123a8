import type { Time, ToolCall, ToolResult } from "../../model/event.ts";
import { asList, asRecord, asRecords, asText, type Json } from "../../model/json.ts";
import {
  createCallParser,
  describeBySubject,
  describeMergedChecklist,
  edit,
  patch,
  type RawCall,
  read,
  run,
  toExitStatus,
  write,
} from "../shared/tools.ts";

export const parseGrokCall = createCallParser({
  run_terminal_command: run,
  read_file: read,
  search_replace: edit,
  write,
  apply_patch: patch,
  grep: describeBySubject("search"),
  list_dir: describeBySubject("search", "target_directory", "path"),
  web_search: describeBySubject("fetch"),
  web_fetch: describeBySubject("fetch"),
  todo_write: describeMergedChecklist,
  spawn_subagent: describeBySubject("delegate"),
});

const parseCallByKind = createCallParser({
  execute: run,
  read,
  edit,
  write,
  search: describeBySubject("search"),
  task: describeBySubject("delegate"),
});

/** The set of tools depends on the model, but the log records each tool's kind. */
export function parseClassifiedCall(given: RawCall, kind: unknown): ToolCall {
  const call = parseGrokCall(given);
  return call.action === "other" ? { ...parseCallByKind({ ...given, name: kind }), name: call.name } : call;
}

/** An edit's `content` is only a diff, and a `!` line has none. Their output is in `rawOutput`, or one level below it. */
function extractOutput(update: Json): string {
  const shown = asRecords(update.content).flatMap((item) => asText(asRecord(item.content).text) ?? []);
  if (shown.length > 0) return shown.join("\n");
  const raw = asRecord(update.rawOutput);
  const told = [raw, ...asRecords(Object.values(raw))]
    .map((part) => asText(part.output_for_prompt) ?? asText(part.tool_output_for_prompt) ?? asText(part.output))
    .find((words) => words !== undefined);
  return told ?? Buffer.from(asList(raw.output).filter((byte) => typeof byte === "number")).toString();
}

export function parseGrokResult(update: Json, at: Time): ToolResult {
  const raw = asRecord(update.rawOutput);
  const { exitCode, failed } = toExitStatus(raw.exit_code);
  return {
    type: "result",
    at,
    callId: asText(update.toolCallId) ?? "",
    text: extractOutput(update),
    failed: failed || update.status === "failed",
    exitCode,
    childId: asText(raw.subagent_id),
  };
}
