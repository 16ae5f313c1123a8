import type { Time, ToolCall, ToolResult } from "../../model/event.ts";
import { type Json, record, records, text, time, unpacked } from "../../model/json.ts";
import { createdFile, replacedIn } from "../shared/changes.ts";
import { about, type Describe, exitOf, onFile, toolTable } from "../shared/tools.ts";

const TARGET = ["TargetFile"];
const IN_BRAIN = /[/\\]antigravity[^/\\]*[/\\]brain[/\\]/;
const LABELS = ["toolAction", "toolSummary"];

/** A file in the agent's own folder is a plan, not part of the project. */
function orPlan(describe: Describe): Describe {
  return (input, cwd, raw) => {
    const target = text(input.TargetFile) ?? "";
    if (input.IsArtifact !== true && !IN_BRAIN.test(target)) return describe(input, cwd, raw);
    const written = text(input.CodeContent);
    return { action: "plan", subject: target.split(/[/\\]/).at(-1), plan: written ? { text: written } : undefined };
  };
}

function replacement(path: string, input: Json) {
  const chunks = Array.isArray(input.ReplacementChunks) ? records(input.ReplacementChunks) : [input];
  return replacedIn(
    path,
    chunks.map((chunk) => ({ before: text(chunk.TargetContent) ?? "", after: text(chunk.ReplacementContent) ?? "" })),
  );
}

const replace = orPlan(onFile("edit", replacement, TARGET));
const view = onFile("read", undefined, ["AbsolutePath", "File"]);

const describe = toolTable({
  run_command: (input) => ({ action: "run", command: text(input.CommandLine), folder: text(input.Cwd) }),
  view_file: view,
  view_file_outline: view,
  view_code_item: view,
  write_to_file: orPlan(onFile("write", (path, input) => createdFile(path, text(input.CodeContent) ?? ""), TARGET)),
  replace_file_content: replace,
  multi_replace_file_content: replace,
  grep_search: about("search", "Query"),
  find_by_name: about("search", "Pattern"),
  list_dir: about("search", "DirectoryPath"),
  read_url_content: about("fetch", "Url"),
  search_web: about("fetch", "query", "Query"),
  invoke_subagent: ({ Subagents }) => ({
    action: "delegate",
    subject: records(Subagents)
      .flatMap(({ Role }) => text(Role) ?? [])
      .join(", "),
  }),
});

/** `encoded` means that each value is JSON text, which is true everywhere except in the full transcript. */
export function callOf(call: Json, id: string, at: Time, cwd: string | undefined, encoded: boolean): ToolCall {
  const values = Object.entries(record(call.args)).filter(([name]) => !LABELS.includes(name));
  const input = Object.fromEntries(values.map(([name, value]) => [name, encoded ? unpacked(value) : value]));
  return describe({ at, id, name: call.name, input, cwd });
}

export function childrenIn(content: string): string[] {
  return [...content.matchAll(/"conversationId":\s*"([^"]+)"/g)].flatMap(([, id]) => id ?? []);
}

const TIMES = /^Created At: (.*)\n(?:Completed At: (.*)(?:\n|$))?/;
/** This status line precedes the command's own output, which may quote the same words. */
const VERDICT = /The command (?:failed with exit code: (-?\d+)|completed successfully)/;

/** `later` is the output of a command that was still running when its step was written. */
export function resultOf(step: Json, call: ToolCall | undefined, at: Time, later: string): ToolResult {
  const content = text(step.content) ?? "";
  const [head = "", created, completed] = TIMES.exec(content) ?? [];
  const [from, to] = [time(created), time(completed)];
  const verdict = step.type === "RUN_COMMAND" || call?.action === "run" ? VERDICT.exec(content) : null;
  const { exitCode, failed } = exitOf(verdict ? Number(verdict[1] ?? 0) : undefined);
  const body = content.slice(head.length);
  return {
    type: "result",
    at,
    callId: call?.id ?? "",
    text: `${verdict ? body.replace(/^\t{3,4}/gm, "") : body}\n${later}`.trim(),
    exitCode,
    failed: failed || step.status === "ERROR",
    durationMs: from && to && to > from ? to - from : undefined,
    childId: step.type === "INVOKE_SUBAGENT" ? childrenIn(content)[0] : undefined,
  };
}
