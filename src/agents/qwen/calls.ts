import type { Time, ToolCall, ToolResult } from "../../model/event.ts";
import { asNumber, asRecord, asText, type Json } from "../../model/json.ts";
import { stripElement } from "../shared/elements.ts";
import { extractResponseText, parseDisplayedChanges } from "../shared/parts.ts";
import {
  createCallParser,
  describeBySubject,
  describeChecklist,
  describeWrittenPlan,
  edit,
  findExitStatus,
  read,
  run,
  toExitStatus,
  write,
} from "../shared/tools.ts";

const describe = createCallParser({
  run_shell_command: run,
  read_file: read,
  edit,
  notebook_edit: edit,
  write_file: write,
  grep_search: describeBySubject("search"),
  glob: describeBySubject("search"),
  list_directory: describeBySubject("search"),
  web_fetch: describeBySubject("fetch"),
  web_search: describeBySubject("fetch"),
  agent: describeBySubject("delegate"),
  task: describeBySubject("delegate"),
  todo_write: describeChecklist,
  exit_plan_mode: describeWrittenPlan,
  skill: describeBySubject("other"),
});

/** `tool_call` only wraps a call to another tool. */
export function parseQwenCall({ id, name, args }: Json, at: Time, cwd: string | undefined): ToolCall {
  const inner = asRecord(args);
  const wrapped = name === "tool_call" && asText(inner.name);
  return describe({ at, id, cwd, name: wrapped || name, input: wrapped ? inner.arguments : args });
}

function stripReminders(output: string): string {
  const kept = stripElement(output, "system-reminder");
  return kept === output ? output : kept.trimEnd();
}

/** A subagent's results have neither a status nor a display, so the outcome is read from their text. */
export function parseQwenResult(response: Json, outcome: Json, at: Time, cwd: string | undefined): ToolResult {
  const display = asRecord(outcome.resultDisplay);
  const output = stripReminders(extractResponseText(response));
  const callId = asText(response.id) ?? asText(outcome.callId) ?? "";
  const toldInText = response.name === "run_shell_command" && display.exitCode === undefined;
  const exit = toldInText ? findExitStatus(output, /^Exit Code: (-?\d+)$/m) : toExitStatus(display.exitCode);
  const cause = outcome.status === "cancelled" ? "cancelled" : undefined;
  const child = display.type === "task_execution" && asText(display.subagentName);
  return {
    type: "result",
    at,
    callId,
    text: output,
    exitCode: exit.exitCode,
    cause,
    failed:
      outcome.status === "error" || cause !== undefined || exit.failed || Boolean(asRecord(response.response).error),
    durationMs: asNumber(outcome.durationMs),
    changes: parseDisplayedChanges(display, cwd),
    childId: child ? `${child}-${callId}` : undefined,
  };
}
