import type { Time, ToolCall, ToolResult } from "../../model/event.ts";
import { asRecord, asRecords, asText, asTexts, asTime, type Json, parseEmbeddedJson } from "../../model/json.ts";
import { createAddChange, createReplaceChange } from "../shared/changes.ts";
import {
  createCallParser,
  type DescribeTool,
  describeBySubject,
  describeFileTool,
  toExitStatus,
} from "../shared/tools.ts";

const TARGET = ["TargetFile"];
const IN_BRAIN = /[/\\]antigravity[^/\\]*[/\\]brain[/\\]/;
const LABELS = ["toolAction", "toolSummary"];

/** A file in the agent's own folder is a plan, not part of the project. */
function withPlanDetection(describe: DescribeTool): DescribeTool {
  return (input, cwd, raw) => {
    const target = asText(input.TargetFile) ?? "";
    if (input.IsArtifact !== true && !IN_BRAIN.test(target)) return describe(input, cwd, raw);
    const written = asText(input.CodeContent);
    return { action: "plan", subject: target.split(/[/\\]/).at(-1), plan: written ? { text: written } : undefined };
  };
}

function parseReplacement(path: string, input: Json) {
  const chunks = Array.isArray(input.ReplacementChunks) ? asRecords(input.ReplacementChunks) : [input];
  const replacements = chunks.map((chunk) => ({
    before: asText(chunk.TargetContent) ?? "",
    after: asText(chunk.ReplacementContent) ?? "",
  }));
  return createReplaceChange(path, replacements);
}

const replace = withPlanDetection(describeFileTool("edit", parseReplacement, TARGET));
const view = describeFileTool("read", undefined, ["AbsolutePath", "File"]);

const describe = createCallParser({
  run_command: (input) => ({ action: "run", command: asText(input.CommandLine), folder: asText(input.Cwd) }),
  view_file: view,
  view_file_outline: view,
  view_code_item: view,
  write_to_file: withPlanDetection(
    describeFileTool("write", (path, input) => createAddChange(path, asText(input.CodeContent) ?? ""), TARGET),
  ),
  replace_file_content: replace,
  multi_replace_file_content: replace,
  grep_search: describeBySubject("search", "Query"),
  find_by_name: describeBySubject("search", "Pattern"),
  list_dir: describeBySubject("search", "DirectoryPath"),
  read_url_content: describeBySubject("fetch", "Url"),
  search_web: describeBySubject("fetch", "query", "Query"),
  invoke_subagent: ({ Subagents }) => ({
    action: "delegate",
    subject: asTexts(asRecords(Subagents).map(({ Role }) => Role)).join(", "),
  }),
});

/** `encoded` means that each value is JSON text, which is true everywhere except in the full transcript. */
export function parseAgyCall(call: Json, id: string, at: Time, cwd: string | undefined, encoded: boolean): ToolCall {
  const values = Object.entries(asRecord(call.args)).filter(([name]) => !LABELS.includes(name));
  const input = Object.fromEntries(values.map(([name, value]) => [name, encoded ? parseEmbeddedJson(value) : value]));
  return describe({ at, id, name: call.name, input, cwd });
}

export function parseChildIds(content: string): string[] {
  return [...content.matchAll(/"conversationId":\s*"([^"]+)"/g)].flatMap(([, id]) => id ?? []);
}

const TIMES = /^Created At: (.*)\n(?:Completed At: (.*)(?:\n|$))?/;
/** This status line precedes the command's own output, which may quote the same words. */
const VERDICT = /The command (?:failed with exit code: (-?\d+)|completed successfully)/;

/** `later` is the output of a command that was still running when its step was written. */
export function parseAgyResult(step: Json, call: ToolCall | undefined, at: Time, later: string): ToolResult {
  const content = asText(step.content) ?? "";
  const [head = "", created, completed] = TIMES.exec(content) ?? [];
  const [from, to] = [asTime(created), asTime(completed)];
  const verdict = step.type === "RUN_COMMAND" || call?.action === "run" ? VERDICT.exec(content) : null;
  const { exitCode, failed } = toExitStatus(verdict ? Number(verdict[1] ?? 0) : undefined);
  const body = content.slice(head.length);
  return {
    type: "result",
    at,
    callId: call?.id ?? "",
    text: `${verdict ? body.replace(/^\t{3,4}/gm, "") : body}\n${later}`.trim(),
    exitCode,
    failed: failed || step.status === "ERROR",
    durationMs: from && to && to > from ? to - from : undefined,
    childId: step.type === "INVOKE_SUBAGENT" ? parseChildIds(content)[0] : undefined,
  };
}
