import type { Time, ToolCall, ToolResult } from "../../model/event.ts";
import { asList, asRecord, asRecords, asText, type Json } from "../../model/json.ts";
import { listChangedPaths } from "../shared/patch.ts";
import { parseUriPath } from "../shared/source-paths.ts";
import {
  createCallParser,
  type DescribeTool,
  describeBySubject,
  describeFileTool,
  edit,
  parsePlanSteps,
  patch,
  read,
  run,
  toExitStatus,
  write,
} from "../shared/tools.ts";

const describeReplacements: DescribeTool = (input, cwd) => {
  const changes = asRecords(input.replacements).flatMap((each) => edit(each, cwd, each).changes ?? []);
  return { action: "edit", files: listChangedPaths(changes), changes };
};

const describeTodos: DescribeTool = ({ todoList }) => ({
  action: "plan",
  plan: Array.isArray(todoList) ? { steps: parsePlanSteps(todoList) } : undefined,
});

const search = describeBySubject("search");
/** Its `code` has comments in place of the unchanged lines, so it is not a diff. */
const insert = describeFileTool("edit", (path) => ({ path, kind: "update", diff: "" }));

/** The model and the editor know the same tool by different names. */
const TOOLS: readonly (readonly [DescribeTool, ...string[]])[] = [
  [run, "run_in_terminal", "copilot_runInTerminal"],
  [read, "read_file", "copilot_readFile"],
  [write, "create_file", "copilot_createFile"],
  [edit, "replace_string_in_file", "copilot_replaceString"],
  [describeReplacements, "multi_replace_string_in_file", "copilot_multiReplaceString"],
  [insert, "insert_edit_into_file", "copilot_insertEdit", "edit_notebook_file", "copilot_editNotebook"],
  [patch, "apply_patch", "copilot_applyPatch"],
  [search, "grep_search", "copilot_findTextInFiles", "file_search", "copilot_findFiles"],
  [search, "semantic_search", "copilot_searchCodebase", "list_dir", "copilot_listDirectory"],
  [describeBySubject("fetch"), "fetch_webpage", "copilot_fetchWebPage"],
  [describeBySubject("delegate"), "runSubagent"],
  [describeTodos, "manage_todo_list"],
];

const parseCall = createCallParser(
  Object.fromEntries(TOOLS.flatMap(([tool, ...names]) => names.map((name) => [name, tool]))),
);

export function parseEditorUri(uri: unknown): string | undefined {
  const { fsPath, path } = asRecord(uri);
  return asText(fsPath) ?? asText(path)?.replace(/^\/(?=[a-z]:)/i, "") ?? parseUriPath(uri);
}

/** A result is text, or a tree of prompt elements with text in its leaves. */
function extractOutput(value: unknown): string {
  if (typeof value === "string") return value;
  const pieces: string[] = [];
  const waiting = [asRecord(value).node];
  while (waiting.length > 0) {
    const node = asRecord(waiting.pop());
    const piece = asText(node.text);
    if (piece && node.lineBreakBefore && pieces.at(-1)?.endsWith("\n") === false) pieces.push("\n");
    if (piece) pieces.push(piece);
    for (const child of asList(node.children).toReversed()) waiting.push(child);
  }
  return pieces.join("");
}

export type ToolUse = { call: ToolCall; result?: ToolResult };

/** Whether an item is the editor's display of a call. */
export function isInvocation(item: Json): boolean {
  return item.kind === "toolInvocationSerialized" && item.toolId !== "vscode_editFile_internal";
}

/** The kinds of confirmation that mean "denied" and "skipped". */
const NOT_CONFIRMED = new Set<unknown>([0, 5]);

function parseResult(shown: Json, { at, id: callId }: ToolCall, text: string): ToolResult {
  if (shown.isConfirmed === false || NOT_CONFIRMED.has(asRecord(shown.isConfirmed).type))
    return { type: "result", at, callId, text, failed: true, cause: "refused" };
  const exit = toExitStatus(asRecord(asRecord(shown.toolSpecificData).terminalCommandState).exitCode);
  const failed = exit.failed || asRecord(shown.resultDetails).isError === true;
  return { type: "result", at, callId, text, ...exit, failed };
}

function parseInvocation(shown: Json, at: Time, cwd: string | undefined): ToolUse {
  const data = asRecord(shown.toolSpecificData);
  const [uri] = Object.values(asRecord(asRecord(shown.invocationMessage).uris));
  const command = asRecord(data.commandLine).original ?? data.command;
  const input = data.rawInput ?? { command, filePath: parseEditorUri(uri), todoList: data.todoList };
  const call = parseCall({ at, id: shown.toolCallId, name: shown.toolId, input, cwd });
  const output = asText(asRecord(data.terminalCommandOutput).text) ?? "";
  return shown.isComplete ? { call, result: parseResult(shown, call, output) } : { call };
}

/** Calls are recorded twice, under different ids. The model's list has their arguments and results. */
export function parseToolUses(metadata: Json, shown: readonly Json[], at: Time, cwd: string | undefined): ToolUse[] {
  const asked = asRecords(metadata.toolCallRounds).flatMap((round) => asRecords(round.toolCalls));
  if (asked.length === 0) return shown.map((item) => parseInvocation(item, at, cwd));
  return asked.map(({ id, name, arguments: input }, index) => {
    const call = parseCall({ at, id, name, input, cwd });
    const { content } = asRecord(asRecord(metadata.toolCallResults)[call.id]);
    const counterpart = asked.length === shown.length ? shown[index] : undefined;
    if (!content && !counterpart?.isComplete) return { call };
    const texts = asRecords(content).map(({ value }) => extractOutput(value));
    return { call, result: parseResult(counterpart ?? {}, call, texts.join("\n")) };
  });
}
