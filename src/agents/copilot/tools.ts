import type { FileChange, Time, ToolCall, ToolResult } from "../../model/event.ts";
import { asRecord, asRecords, asText, type Json } from "../../model/json.ts";
import { toAbsolutePath } from "../../model/paths.ts";
import { parseDiffHunks } from "../shared/patch.ts";
import {
  createCallParser,
  type DescribeTool,
  describeBySubject,
  describeWrittenPlan,
  edit,
  findExitStatus,
  patch,
  read,
  run,
  toExitStatus,
  write,
} from "../shared/tools.ts";

const EXIT = /<(?:exited|shellId: \S+ completed) with exit code (-?\d+)>\s*$/;

const describeEditor: DescribeTool = (input, cwd, raw) =>
  (input.command === "view" ? read : input.command === "create" ? write : edit)(input, cwd, raw);

/** Its checklist is Markdown. */
const describeTodos: DescribeTool = (input, cwd, raw) => describeWrittenPlan({ plan: input.todos }, cwd, raw);

export const parseCopilotCall = createCallParser({
  bash: run,
  powershell: run,
  local_shell: run,
  view: read,
  edit,
  str_replace: edit,
  create: write,
  str_replace_editor: describeEditor,
  apply_patch: patch,
  grep: describeBySubject("search"),
  rg: describeBySubject("search"),
  glob: describeBySubject("search"),
  web_search: describeBySubject("fetch"),
  web_fetch: describeBySubject("fetch"),
  task: describeBySubject("delegate"),
  update_todo: describeTodos,
  report_intent: describeBySubject("other", "intent"),
  skill: describeBySubject("other"),
});

/** The empty string after a file's last line feed is recorded as context. Dropping a real blank one is harmless. */
function stripLastBlank(diff: string): string {
  if (!diff.endsWith("\n ")) return diff;
  const start = diff.lastIndexOf("\n@@") + 1;
  const header = /^@@ -(\d+),(\d+) \+(\d+),(\d+)/;
  const last = diff.slice(start, -2);
  const shortened = last.replace(header, (_, from, old, to, fresh) => `@@ -${from},${old - 1} +${to},${fresh - 1}`);
  return diff.slice(0, start) + shortened;
}

/** `detailedContent` is a diff with line numbers, but it can be attributed to a file only if the call changed just one. */
function parseChanges(data: Json, call: ToolCall | undefined, cwd: string | undefined): FileChange[] | undefined {
  const asked = call?.changes ?? [];
  const known = new Set(asked.flatMap(({ path, movedTo }) => [path, movedTo]));
  const further = asRecords(data.fileEdits).flatMap(({ path: named, kind }): FileChange[] => {
    const path = typeof named === "string" && toAbsolutePath(named, cwd);
    if (!path || known.has(path)) return [];
    return [{ path, kind: kind === "create" ? "add" : kind === "delete" ? "delete" : "update", diff: "" }];
  });
  const changes = [...asked, ...further];
  const hunks = parseDiffHunks(asText(asRecord(data.result).detailedContent) ?? "");
  if (changes.length === 1 && hunks.diff)
    return changes.map((change) => ({ ...change, ...hunks, diff: stripLastBlank(hunks.diff) }));
  return further.length > 0 ? changes : undefined;
}

export function parseCopilotResult(
  data: Json,
  call: ToolCall | undefined,
  cwd: string | undefined,
  at: Time,
): ToolResult {
  const output =
    asText(asRecord(data.result).content) ?? asText(asRecord(data.error).message) ?? asText(data.error) ?? "";
  const { exitCode } = asRecord(data.shellExecution);
  // A command that exits non-zero is still a `success`, and older versions give its status only in the text.
  const exit =
    exitCode === undefined && call?.action !== "read" ? findExitStatus(output, EXIT) : toExitStatus(exitCode);
  const failed = data.success === false || exit.failed;
  const changes = failed ? undefined : parseChanges(data, call, cwd);
  const { code } = asRecord(data.error);
  const cause = failed && (code === "rejected" || code === "denied") ? "refused" : undefined;
  return { type: "result", at, callId: asText(data.toolCallId) ?? "", text: output, ...exit, failed, cause, changes };
}
