import type { Time, ToolCall, ToolResult } from "../../model/event.ts";
import { type Json, number, record, text } from "../../model/json.ts";
import { withoutElement } from "../shared/elements.ts";
import { displayedChanges, responseText } from "../shared/parts.ts";
import { about, checklist, edit, exitIn, exitOf, read, run, toolTable, write, writtenPlan } from "../shared/tools.ts";

const describe = toolTable({
  run_shell_command: run,
  read_file: read,
  edit,
  notebook_edit: edit,
  write_file: write,
  grep_search: about("search"),
  glob: about("search"),
  list_directory: about("search"),
  web_fetch: about("fetch"),
  web_search: about("fetch"),
  agent: about("delegate"),
  task: about("delegate"),
  todo_write: checklist,
  exit_plan_mode: writtenPlan,
  skill: about("other"),
});

/** `tool_call` only wraps a call to another tool. */
export function callOf({ id, name, args }: Json, at: Time, cwd: string | undefined): ToolCall {
  const inner = record(args);
  const wrapped = name === "tool_call" && text(inner.name);
  return describe({ at, id, cwd, name: wrapped || name, input: wrapped ? inner.arguments : args });
}

function withoutReminders(output: string): string {
  const kept = withoutElement(output, "system-reminder");
  return kept === output ? output : kept.trimEnd();
}

/** A subagent's results have neither a status nor a display, so the outcome is read from their text. */
export function resultOf(response: Json, outcome: Json, at: Time, cwd: string | undefined): ToolResult {
  const display = record(outcome.resultDisplay);
  const output = withoutReminders(responseText(response));
  const callId = text(response.id) ?? text(outcome.callId) ?? "";
  const toldInText = response.name === "run_shell_command" && display.exitCode === undefined;
  const exit = toldInText ? exitIn(output, /^Exit Code: (-?\d+)$/m) : exitOf(display.exitCode);
  const cause = outcome.status === "cancelled" ? "cancelled" : undefined;
  const child = display.type === "task_execution" && text(display.subagentName);
  return {
    type: "result",
    at,
    callId,
    text: output,
    exitCode: exit.exitCode,
    cause,
    failed:
      outcome.status === "error" || cause !== undefined || exit.failed || Boolean(record(response.response).error),
    durationMs: number(outcome.durationMs),
    changes: displayedChanges(display, cwd),
    childId: child ? `${child}-${callId}` : undefined,
  };
}
