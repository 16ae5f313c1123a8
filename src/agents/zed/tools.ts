import type { ToolCall, ToolResult } from "../../model/event.ts";
import { asRecord, asText, isRecord, type Json, parseJson } from "../../model/json.ts";
import { getBaseName, toAbsolutePath } from "../../model/paths.ts";
import { collectArgumentValues } from "../shared/arguments.ts";
import { computeChecksums, createAddChange, createReplaceChange, flagCrlf } from "../shared/changes.ts";
import { defineTools } from "../shared/tool-table.ts";
import {
  type DescribeTool,
  describeBySubject,
  describeFileTool,
  edit,
  findExitStatus,
  run,
  write,
} from "../shared/tools.ts";

/** An older call only describes its edit, which a second model then made. */
const editFile: DescribeTool = (input, cwd, raw) => {
  if (typeof input.content === "string") return write(input, cwd, raw);
  if (Array.isArray(input.edits) || typeof input.old_string === "string") return edit(input, cwd, raw);
  return describeFileTool(input.mode === "create" || input.mode === "overwrite" ? "write" : "edit")(input, cwd, raw);
};

const move: DescribeTool = ({ source_path, destination_path }) => {
  const [path, movedTo] = [asText(source_path), asText(destination_path)];
  if (!path || !movedTo) return { action: "edit" };
  return { action: "edit", files: [path, movedTo], changes: [{ path, kind: "update", diff: "", movedTo }] };
};

const describeCall = defineTools(
  {
    read: ["read_file"],
    write: ["write_file"],
    remove: ["delete_path"],
    search: ["grep", "list_directory"],
    fetch: ["fetch", "web_search", "search_web"],
    checklist: ["update_plan"],
  },
  {
    terminal: (input, cwd, raw) => run({ ...input, cwd: input.cd }, cwd, raw),
    edit_file: editFile,
    streaming_edit_file: editFile,
    move_path: move,
    find_path: describeBySubject("search", "glob"),
    spawn_agent: describeBySubject("delegate", "label"),
    subagent: describeBySubject("delegate", "label"),
  },
);

/** A relative path starts with the name of one of the workspace's folders. */
function resolvePath(path: string, folders: readonly string[]): string {
  const [name = ""] = path.split(/[/\\]/, 1);
  const folder = name ? folders.find((each) => getBaseName(each) === name) : undefined;
  return folder ? toAbsolutePath(`.${path.slice(name.length)}`, folder) : toAbsolutePath(path, folders[0]);
}

/** The raw input comes first, since the form of `input` has changed between versions. */
export function readZedCall({ id, name, input, raw_input }: Json, folders: readonly string[]): ToolCall {
  const given = parseJson(asText(raw_input) ?? "") ?? input;
  const resolved = { ...asRecord(given) };
  for (const key of ["path", "cd", "source_path", "destination_path"]) {
    const path = asText(resolved[key]);
    if (path) resolved[key] = resolvePath(path, folders);
  }
  return {
    ...describeCall({ at: null, id, name, input: resolved, cwd: folders[0] }),
    input: collectArgumentValues(given),
  };
}

const EXIT = /^Command (?:"[\s\S]*?" )?failed with exit code (-?\d+)\./;
const CAUSES: readonly (readonly [RegExp, ToolResult["cause"]])[] = [
  [/^(?:Permission to run tool denied|Command blocked by security rule|Blocked by built-in security rule)/, "refused"],
  [/^(?:Tool cancell?ed by user|The user stopped this command)/, "cancelled"],
];

/** The result of an edit holds the whole file before and after the edit. */
function readChanges({ old_text, new_text }: Json, path: string | undefined): ToolResult["changes"] {
  const [before, after] = [asText(old_text), asText(new_text)];
  if (!path || before === undefined || after === undefined) return undefined;
  if (!before) return [createAddChange(path, after)];
  const change = createReplaceChange(path, [{ before, after }]);
  return [{ ...change, ...flagCrlf(after), checksums: computeChecksums(before, after) }];
}

export function readZedResult(result: Json, call: ToolCall | undefined): ToolResult {
  const { tool_use_id, is_error, content, output } = result;
  const parts = [content].flat();
  const said = parts.flatMap((part) => asText(isRecord(part) ? (part.Text ?? part.text) : part) ?? []).join("\n");
  const exit = findExitStatus(call?.action === "run" ? said : "", EXIT);
  const cause = CAUSES.find(([pattern]) => pattern.test(said))?.[1];
  return {
    type: "result",
    at: null,
    callId: asText(tool_use_id) ?? "",
    text: said,
    ...exit,
    failed: is_error === true || exit.failed || cause !== undefined,
    cause,
    changes: readChanges(asRecord(output), call?.files?.[0]),
    childId: call?.action === "delegate" ? asText(asRecord(output).session_id) : undefined,
  };
}
