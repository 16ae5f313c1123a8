import type { ToolCall, ToolResult } from "../../model/event.ts";
import { isRecord, type Json, list, parseJson, record, text } from "../../model/json.ts";
import { absolutePath, lastName } from "../../model/paths.ts";
import { argumentValues } from "../shared/arguments.ts";
import { computeChecksums, createdFile, noteLineEnds, replacedIn } from "../shared/changes.ts";
import {
  about,
  checklist,
  type Describe,
  edit,
  exitIn,
  onFile,
  read,
  remove,
  run,
  toolTable,
  write,
} from "../shared/tools.ts";

/** An older call only describes its edit, which a second model then made. */
const editFile: Describe = (input, cwd, raw) => {
  if (typeof input.content === "string") return write(input, cwd, raw);
  if (Array.isArray(input.edits) || typeof input.old_string === "string") return edit(input, cwd, raw);
  return onFile(input.mode === "create" || input.mode === "overwrite" ? "write" : "edit")(input, cwd, raw);
};

const move: Describe = ({ source_path, destination_path }) => {
  const [path, movedTo] = [text(source_path), text(destination_path)];
  if (!path || !movedTo) return { action: "edit" };
  return { action: "edit", files: [path, movedTo], changes: [{ path, kind: "update", diff: "", movedTo }] };
};

const describeCall = toolTable({
  terminal: (input, cwd, raw) => run({ ...input, cwd: input.cd }, cwd, raw),
  read_file: read,
  edit_file: editFile,
  streaming_edit_file: editFile,
  write_file: write,
  delete_path: remove,
  move_path: move,
  grep: about("search"),
  find_path: about("search", "glob"),
  list_directory: about("search"),
  fetch: about("fetch"),
  web_search: about("fetch"),
  search_web: about("fetch"),
  spawn_agent: about("delegate", "label"),
  subagent: about("delegate", "label"),
  update_plan: checklist,
});

/** A relative path starts with the name of one of the workspace's folders. */
function resolvePath(path: string, folders: readonly string[]): string {
  const [name = ""] = path.split(/[/\\]/, 1);
  const folder = name ? folders.find((each) => lastName(each) === name) : undefined;
  return folder ? absolutePath(`.${path.slice(name.length)}`, folder) : absolutePath(path, folders[0]);
}

/** The raw input comes first, since the form of `input` has changed between versions. */
export function readCall({ id, name, input, raw_input }: Json, folders: readonly string[]): ToolCall {
  const given = parseJson(text(raw_input) ?? "") ?? input;
  const resolved = { ...record(given) };
  for (const key of ["path", "cd", "source_path", "destination_path"]) {
    const path = text(resolved[key]);
    if (path) resolved[key] = resolvePath(path, folders);
  }
  return { ...describeCall({ at: null, id, name, input: resolved, cwd: folders[0] }), input: argumentValues(given) };
}

const CAUSES: readonly (readonly [RegExp, ToolResult["cause"]])[] = [
  [/^(?:Permission to run tool denied|Command blocked by security rule|Blocked by built-in security rule)/, "refused"],
  [/^(?:Tool cancell?ed by user|The user stopped this command)/, "cancelled"],
];

/** The result of an edit holds the whole file before and after the edit. */
function readChanges({ old_text, new_text }: Json, path: string | undefined): ToolResult["changes"] {
  const [before, after] = [text(old_text), text(new_text)];
  if (!path || before === undefined || after === undefined) return undefined;
  if (!before) return [createdFile(path, after)];
  return [
    { ...replacedIn(path, [{ before, after }]), ...noteLineEnds(after), checksums: computeChecksums(before, after) },
  ];
}

export function readResult({ tool_use_id, is_error, content, output }: Json, call: ToolCall | undefined): ToolResult {
  const parts = Array.isArray(content) ? list(content) : [content];
  const said = parts.flatMap((part) => text(isRecord(part) ? (part.Text ?? part.text) : part) ?? []).join("\n");
  const exit = exitIn(call?.action === "run" ? said : "", /^Command (?:"[\s\S]*?" )?failed with exit code (-?\d+)\./);
  const cause = CAUSES.find(([pattern]) => pattern.test(said))?.[1];
  return {
    type: "result",
    at: null,
    callId: text(tool_use_id) ?? "",
    text: said,
    ...exit,
    failed: is_error === true || exit.failed || cause !== undefined,
    cause,
    changes: readChanges(record(output), call?.files?.[0]),
    childId: call?.action === "delegate" ? text(record(output).session_id) : undefined,
  };
}
