/** Parses the tool calls of both formats. */
import type { PlanStep, ToolCall } from "../../model/event.ts";
import { asList, asNumber, asRecord, asRecords, asText, asTexts, type Json } from "../../model/json.ts";
import { toAbsolutePath } from "../../model/paths.ts";
import { collectArgumentValues } from "../shared/arguments.ts";
import { createAddChange, createReplaceChange, splitContentLines } from "../shared/changes.ts";
import { extractElement } from "../shared/elements.ts";
import { parseSearchReplace } from "../shared/search-replace.ts";
import { defineTools } from "../shared/tool-table.ts";
import { type DescribeTool, describeBySubject, describeFileTool, edit, type RawCall } from "../shared/tools.ts";

/** Joins the values of a tool that takes several at once. */
const joinValues = (values: unknown, separator: string) => collectArgumentValues(values).join(separator) || undefined;

const readFiles: DescribeTool = (input, cwd) => {
  const paths = asTexts(asList(input.files ?? input.file_paths).map((file) => asRecord(file).path ?? file));
  return { action: "read", files: paths.map((path) => toAbsolutePath(path, cwd)) };
};

const create = describeFileTool("write", (path, input) => createAddChange(path, asText(input.new_text) ?? ""));
const toCommandLine = (command: unknown) => joinValues(command, " ") ?? [];

/** Roo Code can name several files in one call, as a list or as XML under `args`. */
function splitFiles(input: Json): Json[] {
  const elements = (asText(input.args) ?? "").split("<file>").slice(1);
  const given = elements.map((body) => ({ path: extractElement(body, "path")?.trim(), diff: body }));
  return [input, ...asRecords(input.files), ...given].filter(({ path }) => asText(path));
}

const readEach: DescribeTool = (input, cwd) => ({
  action: "read",
  files: splitFiles(input).map(({ path }) => toAbsolutePath(String(path), cwd)),
});

/** The line numbers at the top of a block are hints, and not part of the text. */
const applyDiff: DescribeTool = (input, cwd) => {
  const changes = splitFiles(input).map(({ path, diff }) => {
    const blocks = (asText(diff) ?? "").replace(/(<{7} SEARCH\r?\n)(:(start|end)_line:.*\n)*(-{7}\r?\n)?/g, "\n$1");
    return parseSearchReplace(toAbsolutePath(String(path), cwd), blocks.replace(/>{7} REPLACE/g, "$&\n"));
  });
  return { action: "edit", files: changes.map(({ path }) => path), changes };
};

const replaceEach: DescribeTool = (input, cwd, raw) => {
  const operations = Array.isArray(input.operations) ? asRecords(input.operations) : "search" in input ? [input] : [];
  const edits = operations.map(({ search, replace }) => ({ old_text: search, new_text: replace }));
  return edit({ edits: edits.length > 0 ? edits : undefined, ...input }, cwd, raw);
};

function parseChecklist(markdown: unknown): PlanStep[] {
  return splitContentLines(asText(markdown) ?? "").flatMap((line): PlanStep | never[] => {
    const [, mark, step] = /^\s*(?:- )?\[([ x~-])\] (.+)/i.exec(line) ?? [];
    return step
      ? { text: step, status: mark === " " ? "pending" : mark?.toLowerCase() === "x" ? "done" : "active" }
      : [];
  });
}

/** The tools of Cline and of Roo Code. */
const describe = defineTools(
  {
    patch: ["apply_patch"],
    run: ["execute_command"],
    write: ["write_to_file", "new_rule"],
    search: ["list_files", "list_code_definition_names", "codebase_search"],
    fetch: ["web_fetch", "web_search"],
    edit: ["search_replace", "edit_file", "edit"],
    remove: ["delete_file"],
  },
  {
    run_commands: ({ commands }) => ({
      action: "run",
      command: asText(commands) ?? joinValues(asList(commands).flatMap(toCommandLine), "\n"),
    }),
    read_files: readFiles,
    editor: (input, cwd, raw) =>
      (input.old_text || asNumber(input.insert_line) !== undefined ? edit : create)(input, cwd, raw),
    search_codebase: ({ queries }) => ({ action: "search", subject: joinValues(queries, ", ") }),
    fetch_web_content: ({ requests }) => ({ action: "fetch", subject: asText(asRecord(asList(requests)[0]).url) }),
    spawn_agent: describeBySubject("delegate", "task"),
    submit_and_exit: describeBySubject("other", "summary"),
    read_file: readEach,
    replace_in_file: describeFileTool("edit", (path, { diff, content }) =>
      parseSearchReplace(path, asText(diff) ?? asText(content) ?? ""),
    ),
    search_files: describeBySubject("search", "regex"),
    browser_action: describeBySubject("fetch", "url", "action"),
    use_mcp_tool: describeBySubject("other", "tool_name"),
    access_mcp_resource: describeBySubject("other", "uri"),
    apply_diff: applyDiff,
    insert_content: describeFileTool("edit", (path, { content }) =>
      createReplaceChange(path, [{ before: "", after: asText(content) ?? "" }]),
    ),
    search_and_replace: replaceEach,
    new_task: (input) => ({ action: input.message ? "delegate" : "other", subject: asText(input.message) }),
    switch_mode: describeBySubject("other", "mode_slug"),
    update_todo_list: ({ todos }) => ({ action: "plan", plan: { steps: parseChecklist(todos) } }),
  },
);

/** In a task, any call can carry the checklist, as Markdown. */
export function parseClineCall(call: RawCall): ToolCall {
  const steps = parseChecklist(asRecord(call.input).task_progress);
  return steps.length > 0 ? { ...describe(call), plan: { steps } } : describe(call);
}
