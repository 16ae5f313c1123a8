import type { PlanStep, Time, ToolResult } from "../../model/event.ts";
import { asList, asRecord, asRecords, asText, asTexts, isRecord, type Json } from "../../model/json.ts";
import { toAbsolutePath } from "../../model/paths.ts";
import { collectArgumentValues } from "../shared/arguments.ts";
import { createReplaceChange } from "../shared/changes.ts";
import { defineTools } from "../shared/tool-table.ts";
import { type DescribeTool, describeFileTool, edit, findExitStatus, findTextArgument, write } from "../shared/tools.ts";

const read: DescribeTool = (input, cwd) => {
  const targets = [input, ...asRecords(input.operations), ...asRecords(input.files)];
  const paths = asTexts(targets.flatMap((each) => [each.path, ...asList(each.paths), ...asList(each.image_paths)]));
  if (targets.some(({ mode }) => mode === "Directory") && paths.length === 1)
    return { action: "search", subject: paths[0] };
  return { action: "read", files: [...new Set(paths.map((path) => toAbsolutePath(path, cwd)))] };
};

const append = describeFileTool("edit", (path, input) =>
  createReplaceChange(path, [{ before: "", after: findTextArgument(input, ["new_str", "content", "text"]) ?? "" }]),
);

const describeChange: DescribeTool = (input, cwd, raw) => {
  const command = asText(input.command) ?? "create";
  return (command === "create" ? write : /replace/i.test(command) ? edit : append)(input, cwd, raw);
};

/** A new list numbers its tasks from 1, and later calls refer to them by number. */
const describeTodos: DescribeTool = (input) => {
  const toSteps = (ids: unknown, status: PlanStep["status"]) => asTexts(ids).map((id) => ({ id, status }));
  const toPendingStep = (task: Json): PlanStep => ({ text: asText(task.task_description), status: "pending" });
  if (input.command === "create") {
    const steps = asRecords(input.tasks).map((task, index) => ({ id: String(index + 1), ...toPendingStep(task) }));
    return { action: "plan", plan: { steps } };
  }
  const steps = [
    ...toSteps(input.completed_task_ids, "done"),
    ...toSteps(input.remove_task_ids, "dropped"),
    ...asRecords(input.new_tasks).map(toPendingStep),
  ];
  return { action: "plan", plan: steps.length > 0 ? { steps, amends: true } : undefined };
};

/** The tool names of every version of both the CLI and the IDE. */
export const parseKiroCall = defineTools(
  {
    run: ["shell", "execute_bash", "execute_cmd", "runCommand"],
    edit: ["str_replace"],
    remove: ["delete_file"],
    search: ["glob", "grep", "grep_search", "file_search", "list_directory"],
    fetch: ["web_search", "web_fetch"],
    delegate: ["subagent", "use_subagent"],
  },
  {
    read,
    fs_read: read,
    read_file: read,
    read_files: read,
    readFiles: read,
    readCode: read,
    write: describeChange,
    fs_write: describeChange,
    fs_append: append,
    todo_list: describeTodos,
  },
);

function extractOutput(value: unknown): string {
  if (!isRecord(value) || !("exit_status" in value)) return collectArgumentValues(value).join("\n");
  return asTexts([value.stdout, value.stderr]).filter(Boolean).join("\n");
}

/** Each value is text or JSON. A command that failed still has the status `success`. */
export function parseKiroResult(id: unknown, values: readonly unknown[], status: unknown, at: Time): ToolResult {
  const [ended = ""] = values.flatMap((value) => collectArgumentValues(asRecord(value).exit_status));
  const exit = findExitStatus(ended, /^(?:exit \w+: )?(-?\d+)$/);
  const failed = exit.failed || ended.startsWith("signal") || !/^success$/i.test(asText(status) ?? "success");
  return { type: "result", at, callId: asText(id) ?? "", text: values.map(extractOutput).join("\n"), ...exit, failed };
}
