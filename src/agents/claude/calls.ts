import type { Action, FileChange, Plan, PlanStep, Time, ToolCall } from "../../model/event.ts";
import { type Json, number, record, records, text } from "../../model/json.ts";
import { argumentValues } from "../shared/arguments.ts";
import { absolutePath, createdFile, replacedIn } from "../shared/changes.ts";

export type CallContext = Readonly<{
  at: Time;
  cwd: string | undefined;
  /** For each task's number, the call that created it. */
  tasks: ReadonlyMap<string, string>;
}>;

type Details = Pick<ToolCall, "command" | "subject" | "files" | "changes" | "plan"> & { action: Action };
type Describe = (input: Json, context: CallContext, callId: string) => Details;

const STATUSES = new Map<unknown, PlanStep["status"]>([
  ["pending", "pending"],
  ["in_progress", "active"],
  ["completed", "done"],
  ["deleted", "dropped"],
]);

function about(action: Action, argument: string): Describe {
  return (input) => ({ action, subject: text(input[argument]) });
}

function onFile(action: Action, change?: (path: string, input: Json) => FileChange): Describe {
  return (input, { cwd }) => {
    const named = text(input.file_path) ?? text(input.notebook_path);
    if (!named) return { action };
    const path = absolutePath(named, cwd);
    return { action, files: [path], changes: change && [change(path, input)] };
  };
}

function edited(path: string, edits: readonly Json[]): FileChange {
  const replacements = edits.map((edit) => ({
    before: text(edit.old_string) ?? "",
    after: text(edit.new_string) ?? "",
  }));
  return replacedIn(path, replacements);
}

const run: Describe = (input) => ({ action: "run", command: text(input.command) });
const planned = (plan: Plan, subject?: string): Details => ({ action: "plan", plan, subject });

const checklist: Describe = ({ todos }) =>
  planned({ steps: records(todos).map((todo) => ({ text: text(todo.content), status: STATUSES.get(todo.status) })) });

// A task gets its number only in the result, so its step goes by the id of the call.
const newTask: Describe = ({ subject }, _, id) =>
  planned({ amends: true, steps: [{ id, text: text(subject), status: "pending" }] }, text(subject));

const updatedTask: Describe = (input, { tasks }) => {
  const task = text(input.taskId) ?? String(number(input.taskId) ?? "");
  const step = { id: tasks.get(task) ?? task, text: text(input.subject), status: STATUSES.get(input.status) };
  return planned({ amends: true, steps: [step] }, `#${task} ${text(input.status) ?? ""}`.trim());
};

const TOOLS = new Map<string, Describe>([
  ["Bash", run],
  ["PowerShell", run],
  ["Read", onFile("read")],
  ["NotebookRead", onFile("read")],
  ["Edit", onFile("edit", (path, input) => edited(path, [input]))],
  ["MultiEdit", onFile("edit", (path, input) => edited(path, records(input.edits)))],
  ["NotebookEdit", onFile("edit", (path, input) => edited(path, [{ new_string: input.new_source }]))],
  ["Write", onFile("write", (path, input) => createdFile(path, text(input.content) ?? ""))],
  ["Grep", about("search", "pattern")],
  ["Glob", about("search", "pattern")],
  ["LS", about("search", "path")],
  ["WebFetch", about("fetch", "url")],
  ["WebSearch", about("fetch", "query")],
  ["Agent", about("delegate", "description")],
  ["Task", about("delegate", "description")],
  ["ExitPlanMode", (input) => (text(input.plan) ? planned({ text: text(input.plan) }) : { action: "plan" })],
  ["TodoWrite", checklist],
  ["TaskCreate", newTask],
  ["TaskUpdate", updatedTask],
  ["Skill", about("other", "skill")],
  ["ToolSearch", about("other", "query")],
]);

export function callOf(block: Json, context: CallContext): ToolCall {
  const id = text(block.id) ?? "";
  const name = text(block.name) ?? "";
  const details = TOOLS.get(name)?.(record(block.input), context, id) ?? { action: "other" };
  return { type: "call", at: context.at, id, name, input: argumentValues(block.input), ...details };
}
