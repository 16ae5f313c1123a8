import type { PlanStep, Time, ToolCall } from "../../model/event.ts";
import { asNumber, asRecord, asText, type Json } from "../../model/json.ts";
import {
  createCallParser,
  describeBySubject,
  describeChecklist,
  describeWrittenPlan,
  edit,
  parseStepStatus,
  read,
  run,
  write,
} from "../shared/tools.ts";

const describeCall = createCallParser({
  Bash: run,
  PowerShell: run,
  Read: read,
  NotebookRead: read,
  Edit: edit,
  MultiEdit: edit,
  NotebookEdit: edit,
  Write: write,
  Grep: describeBySubject("search", "pattern"),
  Glob: describeBySubject("search", "pattern"),
  LS: describeBySubject("search", "path"),
  WebFetch: describeBySubject("fetch", "url"),
  WebSearch: describeBySubject("fetch", "query"),
  Agent: describeBySubject("delegate", "description"),
  Task: describeBySubject("delegate", "description"),
  ExitPlanMode: describeWrittenPlan,
  TodoWrite: describeChecklist,
  Skill: describeBySubject("other", "skill"),
  ToolSearch: describeBySubject("other", "query"),
});

/** A task gets its number only in the result, so its step uses the id of the call that created it, as `tasks` does. */
export function parseClaudeCall(block: Json, at: Time, cwd: string | undefined, tasks: Map<string, string>): ToolCall {
  const call = describeCall({ at, cwd, id: block.id, name: block.name, input: block.input });
  const { subject, taskId, status } = asRecord(block.input);
  const amendPlan = (step: PlanStep, subject?: string): ToolCall => {
    return { ...call, action: "plan", plan: { amends: true, steps: [step] }, subject };
  };
  const text = asText(subject);
  if (call.name === "TaskCreate") return amendPlan({ id: call.id, text, status: "pending" }, text);
  if (call.name !== "TaskUpdate") return call;
  const task = asText(taskId) ?? String(asNumber(taskId) ?? "");
  const step = { id: tasks.get(task) ?? task, text, status: parseStepStatus(status) };
  return amendPlan(step, `#${task} ${asText(status) ?? ""}`.trim());
}
