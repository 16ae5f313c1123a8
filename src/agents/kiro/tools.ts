import type { PlanStep, Time, ToolResult } from "../../model/event.ts";
import { isRecord, type Json, list, record, records, text, texts } from "../../model/json.ts";
import { absolutePath } from "../../model/paths.ts";
import { argumentValues } from "../shared/arguments.ts";
import { replacedIn } from "../shared/changes.ts";
import {
  about,
  argument,
  type Describe,
  edit,
  exitIn,
  onFile,
  remove,
  run,
  toolTable,
  write,
} from "../shared/tools.ts";

const read: Describe = (input, cwd) => {
  const targets = [input, ...records(input.operations), ...records(input.files)];
  const paths = targets.flatMap(({ path, paths, image_paths }) => texts([path, ...list(paths), ...list(image_paths)]));
  if (targets.some(({ mode }) => mode === "Directory") && paths.length === 1)
    return { action: "search", subject: paths[0] };
  return { action: "read", files: [...new Set(paths.map((path) => absolutePath(path, cwd)))] };
};

const append = onFile("edit", (path, input) =>
  replacedIn(path, [{ before: "", after: argument(input, ["new_str", "content", "text"]) ?? "" }]),
);

const change: Describe = (input, cwd, raw) => {
  const command = text(input.command) ?? "create";
  return (command === "create" ? write : /replace/i.test(command) ? edit : append)(input, cwd, raw);
};

/** A new list numbers its tasks from 1, and later calls refer to them by number. */
const todos: Describe = (input) => {
  const marked = (ids: unknown, status: PlanStep["status"]) => texts(ids).map((id) => ({ id, status }));
  const pending = (task: Json): PlanStep => ({ text: text(task.task_description), status: "pending" });
  if (input.command === "create") {
    const steps = records(input.tasks).map((task, index) => ({ id: String(index + 1), ...pending(task) }));
    return { action: "plan", plan: { steps } };
  }
  const steps = [
    ...marked(input.completed_task_ids, "done"),
    ...marked(input.remove_task_ids, "dropped"),
    ...records(input.new_tasks).map(pending),
  ];
  return { action: "plan", plan: steps.length > 0 ? { steps, amends: true } : undefined };
};

/** The tool names of every version of both the CLI and the IDE. */
export const callOf = toolTable({
  shell: run,
  execute_bash: run,
  execute_cmd: run,
  runCommand: run,
  read,
  fs_read: read,
  read_file: read,
  read_files: read,
  readFiles: read,
  readCode: read,
  write: change,
  fs_write: change,
  fs_append: append,
  str_replace: edit,
  delete_file: remove,
  glob: about("search"),
  grep: about("search"),
  grep_search: about("search"),
  file_search: about("search"),
  list_directory: about("search"),
  web_search: about("fetch"),
  web_fetch: about("fetch"),
  subagent: about("delegate"),
  use_subagent: about("delegate"),
  todo_list: todos,
});

function outputOf(value: unknown): string {
  if (!isRecord(value) || !("exit_status" in value)) return argumentValues(value).join("\n");
  return texts([value.stdout, value.stderr]).filter(Boolean).join("\n");
}

/** Each value is text or JSON. A command that failed still has the status `success`. */
export function resultOf(id: unknown, values: readonly unknown[], status: unknown, at: Time): ToolResult {
  const [ended = ""] = values.flatMap((value) => argumentValues(record(value).exit_status));
  const exit = exitIn(ended, /^(?:exit \w+: )?(-?\d+)$/);
  const failed = exit.failed || ended.startsWith("signal") || !/^success$/i.test(text(status) ?? "success");
  return { type: "result", at, callId: text(id) ?? "", text: values.map(outputOf).join("\n"), ...exit, failed };
}
