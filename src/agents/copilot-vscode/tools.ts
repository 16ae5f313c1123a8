import type { Time, ToolCall, ToolResult } from "../../model/event.ts";
import { type Json, list, record, records, text } from "../../model/json.ts";
import { changedFiles } from "../shared/patch.ts";
import { pathOfUri } from "../shared/source-paths.ts";
import {
  about,
  type Describe,
  edit,
  exitOf,
  onFile,
  patch,
  planSteps,
  read,
  run,
  toolTable,
  write,
} from "../shared/tools.ts";

const replacements: Describe = (input, cwd) => {
  const changes = records(input.replacements).flatMap((each) => edit(each, cwd, each).changes ?? []);
  return { action: "edit", files: changedFiles(changes), changes };
};

const todos: Describe = ({ todoList }) => ({
  action: "plan",
  plan: Array.isArray(todoList) ? { steps: planSteps(todoList) } : undefined,
});

const search = about("search");
/** Its `code` has comments in place of the unchanged lines, so it is not a diff. */
const insert = onFile("edit", (path) => ({ path, kind: "update", diff: "" }));

/** The model and the editor know the same tool by different names. */
const TOOLS: readonly (readonly [Describe, ...string[]])[] = [
  [run, "run_in_terminal", "copilot_runInTerminal"],
  [read, "read_file", "copilot_readFile"],
  [write, "create_file", "copilot_createFile"],
  [edit, "replace_string_in_file", "copilot_replaceString"],
  [replacements, "multi_replace_string_in_file", "copilot_multiReplaceString"],
  [insert, "insert_edit_into_file", "copilot_insertEdit", "edit_notebook_file", "copilot_editNotebook"],
  [patch, "apply_patch", "copilot_applyPatch"],
  [search, "grep_search", "copilot_findTextInFiles", "file_search", "copilot_findFiles"],
  [search, "semantic_search", "copilot_searchCodebase", "list_dir", "copilot_listDirectory"],
  [about("fetch"), "fetch_webpage", "copilot_fetchWebPage"],
  [about("delegate"), "runSubagent"],
  [todos, "manage_todo_list"],
];

const callOf = toolTable(Object.fromEntries(TOOLS.flatMap(([tool, ...names]) => names.map((name) => [name, tool]))));

export function pathOf(uri: unknown): string | undefined {
  const { fsPath, path } = record(uri);
  return text(fsPath) ?? text(path)?.replace(/^\/(?=[a-z]:)/i, "") ?? pathOfUri(uri);
}

/** A result is text, or a tree of prompt elements with text in its leaves. */
function outputOf(value: unknown): string {
  if (typeof value === "string") return value;
  const pieces: string[] = [];
  const waiting = [record(value).node];
  while (waiting.length > 0) {
    const node = record(waiting.pop());
    const piece = text(node.text);
    if (piece && node.lineBreakBefore && pieces.at(-1)?.endsWith("\n") === false) pieces.push("\n");
    if (piece) pieces.push(piece);
    for (const child of list(node.children).toReversed()) waiting.push(child);
  }
  return pieces.join("");
}

export type Use = { call: ToolCall; result?: ToolResult };

/** Whether an item is the editor's display of a call. */
export function isInvocation(item: Json): boolean {
  return item.kind === "toolInvocationSerialized" && item.toolId !== "vscode_editFile_internal";
}

/** The kinds of confirmation that mean "denied" and "skipped". */
const NOT_CONFIRMED = new Set<unknown>([0, 5]);

function outcomeOf(shown: Json): Pick<ToolResult, "failed" | "cause" | "exitCode"> {
  if (shown.isConfirmed === false || NOT_CONFIRMED.has(record(shown.isConfirmed).type))
    return { failed: true, cause: "refused" };
  const exit = exitOf(record(record(shown.toolSpecificData).terminalCommandState).exitCode);
  return { ...exit, failed: exit.failed || record(shown.resultDetails).isError === true };
}

function useOfShown(shown: Json, at: Time, cwd: string | undefined): Use {
  const data = record(shown.toolSpecificData);
  const [uri] = Object.values(record(record(shown.invocationMessage).uris));
  const command = record(data.commandLine).original ?? data.command;
  const input = data.rawInput ?? { command, filePath: pathOf(uri), todoList: data.todoList };
  const call = callOf({ at, id: shown.toolCallId, name: shown.toolId, input, cwd });
  const output = text(record(data.terminalCommandOutput).text) ?? "";
  if (!shown.isComplete) return { call };
  return { call, result: { type: "result", at, callId: call.id, text: output, ...outcomeOf(shown) } };
}

/** Calls are recorded twice, under different ids. The model's list has their arguments and results. */
export function usesOf(metadata: Json, shown: readonly Json[], at: Time, cwd: string | undefined): Use[] {
  const asked = records(metadata.toolCallRounds).flatMap((round) => records(round.toolCalls));
  if (asked.length === 0) return shown.map((item) => useOfShown(item, at, cwd));
  return asked.map(({ id, name, arguments: input }, index) => {
    const call = callOf({ at, id, name, input, cwd });
    const { content } = record(record(metadata.toolCallResults)[call.id]);
    const twin = asked.length === shown.length ? shown[index] : undefined;
    if (!content && !twin?.isComplete) return { call };
    const output = records(content).map(({ value }) => outputOf(value));
    return { call, result: { type: "result", at, callId: call.id, text: output.join("\n"), ...outcomeOf(twin ?? {}) } };
  });
}
