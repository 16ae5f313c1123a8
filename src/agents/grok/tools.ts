import type { Time, ToolCall, ToolResult } from "../../model/event.ts";
import { type Json, list, record, records, text } from "../../model/json.ts";
import {
  about,
  type Call,
  edit,
  exitOf,
  mergedChecklist,
  patch,
  read,
  run,
  toolTable,
  write,
} from "../shared/tools.ts";

export const callOf = toolTable({
  run_terminal_command: run,
  read_file: read,
  search_replace: edit,
  write,
  apply_patch: patch,
  grep: about("search"),
  list_dir: about("search", "target_directory", "path"),
  web_search: about("fetch"),
  web_fetch: about("fetch"),
  todo_write: mergedChecklist,
  spawn_subagent: about("delegate"),
});

const callOfKind = toolTable({ execute: run, read, edit, write, search: about("search"), task: about("delegate") });

/** The set of tools depends on the model, but the log records each tool's kind. */
export function classedCallOf(given: Call, kind: unknown): ToolCall {
  const call = callOf(given);
  return call.action === "other" ? { ...callOfKind({ ...given, name: kind }), name: call.name } : call;
}

/** An edit's `content` is only a diff, and a `!` line has none. Their output is in `rawOutput`, or one level below it. */
function outputOf(update: Json): string {
  const shown = records(update.content).flatMap((item) => text(record(item.content).text) ?? []);
  if (shown.length > 0) return shown.join("\n");
  const raw = record(update.rawOutput);
  const told = [raw, ...records(Object.values(raw))]
    .map((part) => text(part.output_for_prompt) ?? text(part.tool_output_for_prompt) ?? text(part.output))
    .find((words) => words !== undefined);
  return told ?? Buffer.from(list(raw.output).filter((byte) => typeof byte === "number")).toString();
}

export function resultOf(update: Json, at: Time): ToolResult {
  const raw = record(update.rawOutput);
  const { exitCode, failed } = exitOf(raw.exit_code);
  return {
    type: "result",
    at,
    callId: text(update.toolCallId) ?? "",
    text: outputOf(update),
    failed: failed || update.status === "failed",
    exitCode,
    childId: text(raw.subagent_id),
  };
}
