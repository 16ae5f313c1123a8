import type { FileChange, Time, ToolCall, ToolResult } from "../../model/event.ts";
import { type Json, record, records, text } from "../../model/json.ts";
import { absolutePath } from "../../model/paths.ts";
import { hunksIn } from "../shared/patch.ts";
import { about, type Describe, edit, exitIn, exitOf, patch, read, run, toolTable, write } from "../shared/tools.ts";

const EXIT = /<(?:exited|shellId: \S+ completed) with exit code (-?\d+)>\s*$/;

const editor: Describe = (input, cwd, raw) =>
  (input.command === "view" ? read : input.command === "create" ? write : edit)(input, cwd, raw);

/** Its checklist is Markdown. */
const todos: Describe = (input) => ({
  action: "plan",
  plan: text(input.todos) ? { text: text(input.todos) } : undefined,
});

export const callOf = toolTable({
  bash: run,
  powershell: run,
  local_shell: run,
  view: read,
  edit,
  str_replace: edit,
  create: write,
  str_replace_editor: editor,
  apply_patch: patch,
  grep: about("search"),
  rg: about("search"),
  glob: about("search"),
  web_search: about("fetch"),
  web_fetch: about("fetch"),
  task: about("delegate"),
  update_todo: todos,
  report_intent: about("other", "intent"),
  skill: about("other"),
});

/**
 * The empty string after a file's last line feed is recorded as a context line. Dropping a real blank context line is
 * harmless.
 */
function withoutLastBlank(diff: string): string {
  if (!diff.endsWith("\n ")) return diff;
  const start = diff.lastIndexOf("\n@@") + 1;
  const last = diff
    .slice(start, -2)
    .replace(
      /^@@ -(\d+),(\d+) \+(\d+),(\d+)/,
      (_, from, before, to, after) => `@@ -${from},${before - 1} +${to},${after - 1}`,
    );
  return diff.slice(0, start) + last;
}

/** `detailedContent` is a diff with line numbers, but it can be attributed to a file only if the call changed just one. */
function changesOf(data: Json, call: ToolCall | undefined, cwd: string | undefined): FileChange[] | undefined {
  const asked = call?.changes ?? [];
  const known = new Set(asked.flatMap(({ path, movedTo }) => [path, movedTo]));
  const further = records(data.fileEdits).flatMap(({ path: named, kind }): FileChange[] => {
    const path = typeof named === "string" && absolutePath(named, cwd);
    if (!path || known.has(path)) return [];
    return [{ path, kind: kind === "create" ? "add" : kind === "delete" ? "delete" : "update", diff: "" }];
  });
  const changes = [...asked, ...further];
  const hunks = hunksIn(text(record(data.result).detailedContent) ?? "");
  if (changes.length === 1 && hunks.diff)
    return changes.map((change) => ({ ...change, ...hunks, diff: withoutLastBlank(hunks.diff) }));
  return further.length > 0 ? changes : undefined;
}

export function resultOf(data: Json, call: ToolCall | undefined, cwd: string | undefined, at: Time): ToolResult {
  const output = text(record(data.result).content) ?? text(record(data.error).message) ?? text(data.error) ?? "";
  const { exitCode } = record(data.shellExecution);
  // A command that exits non-zero is still a `success`, and older versions give its status only in the text.
  const exit = exitCode === undefined && call?.action !== "read" ? exitIn(output, EXIT) : exitOf(exitCode);
  const failed = data.success === false || exit.failed;
  const changes = failed ? undefined : changesOf(data, call, cwd);
  const { code } = record(data.error);
  const cause = failed && (code === "rejected" || code === "denied") ? "refused" : undefined;
  return { type: "result", at, callId: text(data.toolCallId) ?? "", text: output, ...exit, failed, cause, changes };
}
