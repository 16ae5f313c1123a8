import type { Time, ToolCall, ToolResult } from "../../model/event.ts";
import { asList, asRecord, asRecords, asText, type Json } from "../../model/json.ts";
import { defineTools } from "../shared/tool-table.ts";
import { describeBySubject, describeMergedChecklist, type RawCall, toExitStatus } from "../shared/tools.ts";

export const parseGrokCall = defineTools(
  {
    run: ["run_terminal_command"],
    read: ["read_file"],
    edit: ["search_replace"],
    write: ["write"],
    patch: ["apply_patch"],
    search: ["grep"],
    fetch: ["web_search", "web_fetch"],
    delegate: ["spawn_subagent"],
  },
  { list_dir: describeBySubject("search", "target_directory", "path"), todo_write: describeMergedChecklist },
);

const parseCallByKind = defineTools({
  run: ["execute"],
  read: ["read"],
  edit: ["edit"],
  write: ["write"],
  search: ["search"],
  delegate: ["task"],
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
  const found = [raw, ...asRecords(Object.values(raw))]
    .map((part) => asText(part.output_for_prompt) ?? asText(part.tool_output_for_prompt) ?? asText(part.output))
    .find((words) => words !== undefined);
  return found ?? Buffer.from(asList(raw.output).filter((byte) => typeof byte === "number")).toString();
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
