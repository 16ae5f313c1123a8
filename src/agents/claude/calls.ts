import type { Plan, Time, ToolCall } from "../../model/event.ts";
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

export type CallContext = Readonly<{
  at: Time;
  cwd: string | undefined;
  /** For each task's number, the call that created it. */
  tasks: ReadonlyMap<string, string>;
}>;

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

/** A task gets its number only in the result, so its step uses the id of the call that created it. */
function parseTaskChange(
  { id, name }: ToolCall,
  input: Json,
  { tasks }: CallContext,
): { plan: Plan; subject?: string } | undefined {
  const subject = asText(input.subject);
  if (name === "TaskCreate")
    return { plan: { amends: true, steps: [{ id, text: subject, status: "pending" }] }, subject };
  if (name !== "TaskUpdate") return undefined;
  const task = asText(input.taskId) ?? String(asNumber(input.taskId) ?? "");
  const step = { id: tasks.get(task) ?? task, text: subject, status: parseStepStatus(input.status) };
  return { plan: { amends: true, steps: [step] }, subject: `#${task} ${asText(input.status) ?? ""}`.trim() };
}

export function parseClaudeCall({ id, name, input }: Json, context: CallContext): ToolCall {
  const call = describeCall({ at: context.at, cwd: context.cwd, id, name, input });
  const change = parseTaskChange(call, asRecord(input), context);
  return change ? { ...call, action: "plan", ...change } : call;
}
