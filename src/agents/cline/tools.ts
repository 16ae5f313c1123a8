/** Parses the tool calls of both formats. */
import type { PlanStep, ToolCall } from "../../model/event.ts";
import { type Json, list, number, record, records, text } from "../../model/json.ts";
import { absolutePath } from "../../model/paths.ts";
import { argumentValues } from "../shared/arguments.ts";
import { createdFile, linesOf, replacedIn } from "../shared/changes.ts";
import { insideElement } from "../shared/elements.ts";
import { searchReplaced } from "../shared/search-replace.ts";
import {
  about,
  argument,
  type Call,
  type Describe,
  edit,
  onFile,
  patch,
  remove,
  run,
  toolTable,
  write,
} from "../shared/tools.ts";

/** Joins the values of a tool that takes several at once. */
const several = (values: unknown, separator: string) => argumentValues(values).join(separator) || undefined;

const readFiles: Describe = (input, cwd) => {
  const paths = list(input.files ?? input.file_paths).flatMap((file) => text(file) ?? text(record(file).path) ?? []);
  return { action: "read", files: paths.map((path) => absolutePath(path, cwd)) };
};

const create = onFile("write", (path, input) => createdFile(path, text(input.new_text) ?? ""));
const commandLine = (command: unknown) => several(command, " ") ?? [];

/** Roo Code can name several files in one call, as a list or as XML under `args`. */
function splitFiles(input: Json): Json[] {
  const elements = (text(input.args) ?? "").split("<file>").slice(1);
  const given = elements.map((body) => ({ path: insideElement(body, "path")?.trim(), diff: body }));
  return [input, ...records(input.files), ...given].filter(({ path }) => text(path));
}

const readEach: Describe = (input, cwd) => ({
  action: "read",
  files: splitFiles(input).map(({ path }) => absolutePath(String(path), cwd)),
});

/** The line numbers at the top of a block are hints, and not part of the text. */
const applyDiff: Describe = (input, cwd) => {
  const changes = splitFiles(input).map(({ path, diff }) => {
    const blocks = (text(diff) ?? "").replace(/(<{7} SEARCH\r?\n)(:(start|end)_line:.*\n)*(-{7}\r?\n)?/g, "\n$1");
    return searchReplaced(absolutePath(String(path), cwd), blocks.replace(/>{7} REPLACE/g, "$&\n"));
  });
  return { action: "edit", files: changes.map(({ path }) => path), changes };
};

const replaceEach: Describe = (input, cwd, raw) => {
  const operations = Array.isArray(input.operations) ? records(input.operations) : "search" in input ? [input] : [];
  const edits = operations.map(({ search, replace }) => ({ old_text: search, new_text: replace }));
  return edit({ edits: edits.length > 0 ? edits : undefined, ...input }, cwd, raw);
};

function parseChecklist(markdown: unknown): PlanStep[] {
  return linesOf(text(markdown) ?? "").flatMap((line): PlanStep | never[] => {
    const [, mark, step] = /^\s*(?:- )?\[([ x~-])\] (.+)/i.exec(line) ?? [];
    return step
      ? { text: step, status: mark === " " ? "pending" : mark?.toLowerCase() === "x" ? "done" : "active" }
      : [];
  });
}

const describe = toolTable({
  run_commands: ({ commands }) => ({
    action: "run",
    command: text(commands) ?? several(list(commands).flatMap(commandLine), "\n"),
  }),
  read_files: readFiles,
  editor: (input, cwd, raw) =>
    (input.old_text || number(input.insert_line) !== undefined ? edit : create)(input, cwd, raw),
  apply_patch: patch,
  search_codebase: ({ queries }) => ({ action: "search", subject: several(queries, ", ") }),
  fetch_web_content: ({ requests }) => ({ action: "fetch", subject: text(record(list(requests)[0]).url) }),
  spawn_agent: about("delegate", "task"),
  submit_and_exit: about("other", "summary"),
  execute_command: run,
  read_file: readEach,
  write_to_file: write,
  new_rule: write,
  replace_in_file: onFile("edit", (path, input) => searchReplaced(path, argument(input, ["diff", "content"]) ?? "")),
  search_files: about("search", "regex"),
  list_files: about("search"),
  list_code_definition_names: about("search"),
  web_fetch: about("fetch"),
  web_search: about("fetch"),
  browser_action: about("fetch", "url", "action"),
  use_mcp_tool: about("other", "tool_name"),
  access_mcp_resource: about("other", "uri"),
  // The rest are Roo Code's.
  apply_diff: applyDiff,
  insert_content: onFile("edit", (path, { content }) => replacedIn(path, [{ before: "", after: text(content) ?? "" }])),
  search_and_replace: replaceEach,
  search_replace: edit,
  edit_file: edit,
  edit,
  delete_file: remove,
  codebase_search: about("search"),
  new_task: (input) => ({ action: input.message ? "delegate" : "other", subject: text(input.message) }),
  switch_mode: about("other", "mode_slug"),
  update_todo_list: ({ todos }) => ({ action: "plan", plan: { steps: parseChecklist(todos) } }),
});

/** In a task, any call can carry the checklist, as Markdown. */
export function callOf(call: Call): ToolCall {
  const steps = parseChecklist(record(call.input).task_progress);
  return steps.length > 0 ? { ...describe(call), plan: { steps } } : describe(call);
}
