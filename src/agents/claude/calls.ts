import type { Plan, Time, ToolCall } from "../../model/event.ts";
import { type Json, number, record, text } from "../../model/json.ts";
import { about, checklist, edit, read, run, stepStatus, toolTable, write, writtenPlan } from "../shared/tools.ts";

export type CallContext = Readonly<{
  at: Time;
  cwd: string | undefined;
  /** For each task's number, the call that created it. */
  tasks: ReadonlyMap<string, string>;
}>;

const described = toolTable({
  Bash: run,
  PowerShell: run,
  Read: read,
  NotebookRead: read,
  Edit: edit,
  MultiEdit: edit,
  NotebookEdit: edit,
  Write: write,
  Grep: about("search", "pattern"),
  Glob: about("search", "pattern"),
  LS: about("search", "path"),
  WebFetch: about("fetch", "url"),
  WebSearch: about("fetch", "query"),
  Agent: about("delegate", "description"),
  Task: about("delegate", "description"),
  ExitPlanMode: writtenPlan,
  TodoWrite: checklist,
  Skill: about("other", "skill"),
  ToolSearch: about("other", "query"),
});

/** A task gets its number only in the result, so its step uses the id of the call that created it. */
function taskChange(
  { id, name }: ToolCall,
  input: Json,
  { tasks }: CallContext,
): { plan: Plan; subject?: string } | undefined {
  const subject = text(input.subject);
  if (name === "TaskCreate")
    return { plan: { amends: true, steps: [{ id, text: subject, status: "pending" }] }, subject };
  if (name !== "TaskUpdate") return undefined;
  const task = text(input.taskId) ?? String(number(input.taskId) ?? "");
  const step = { id: tasks.get(task) ?? task, text: subject, status: stepStatus(input.status) };
  return { plan: { amends: true, steps: [step] }, subject: `#${task} ${text(input.status) ?? ""}`.trim() };
}

export function callOf({ id, name, input }: Json, context: CallContext): ToolCall {
  const call = described({ at: context.at, cwd: context.cwd, id, name, input });
  const change = taskChange(call, record(input), context);
  return change ? { ...call, action: "plan", ...change } : call;
}
