import type { Entry, FileChange, Prompt, Time, ToolCall, ToolResult } from "../../model/event.ts";
import { asList, asRecord, asRecords, asText, asTexts, asTime, type Json } from "../../model/json.ts";
import { parseDiffHunks } from "../shared/patch.ts";
import { findRemark } from "../shared/remarks.ts";
import {
  createCallParser,
  describeBySubject,
  describeChecklist,
  edit,
  patch,
  read,
  run,
  toExitStatus,
  write,
} from "../shared/tools.ts";

const parseCall = createCallParser({
  bash: run,
  shell: run,
  read,
  edit,
  multiedit: edit,
  write,
  patch,
  apply_patch: patch,
  grep: describeBySubject("search"),
  glob: describeBySubject("search"),
  list: describeBySubject("search"),
  codesearch: describeBySubject("search"),
  webfetch: describeBySubject("fetch"),
  websearch: describeBySubject("fetch"),
  task: describeBySubject("delegate"),
  subagent: describeBySubject("delegate"),
  skill: describeBySubject("other"),
  todowrite: describeChecklist,
});

/** The recorded diff may have lost the indentation that all its lines share. A line from the arguments shows how much. */
function restoreIndent(recorded: string, asked: string): Pick<FileChange, "diff" | "inexact"> {
  const stripIndent = (line: string) => line.charAt(0) + line.slice(1).trimStart();
  const listChangedLines = (diff: string) => diff.split("\n").filter((line) => /^[-+]\s*\S/.test(line));
  const [given, shown] = [listChangedLines(asked), listChangedLines(recorded)];
  const lost = given.flatMap((line, i) => {
    const other = shown[i] ?? "";
    return stripIndent(other) === stripIndent(line) && line.length > other.length
      ? line.slice(1, 1 + line.length - other.length)
      : [];
  });
  if (lost.length > 0) return { diff: recorded.replace(/^[-+ ](?=.*\S)/gm, `$&${lost.at(-1)}`) };
  // The arguments' first line may start after its indentation, and a file's first line has none.
  const isKnown = /^@@ -[01]\b/.test(recorded) || /^[- ].*\n(?:\+.*\n)*[- ]\s*\S|^[-+ ][\t ]+\S/m.test(asked);
  return isKnown ? { diff: recorded } : { diff: recorded, inexact: true };
}

/** The recorded diff has line numbers, which the arguments lack. */
function parseExactChanges({ action, changes = [] }: ToolCall, metadata: Json): FileChange[] | undefined {
  const hunks = parseDiffHunks(asText(metadata.diff) ?? asText(asRecords(metadata.files)[0]?.patch) ?? "");
  return action === "edit" && changes.length === 1 && hunks.diff
    ? changes.map((change) => ({ ...change, ...hunks, ...restoreIndent(hunks.diff, change.diff) }))
    : undefined;
}

/** Finds an answer or a reason for refusing outside the result's text. Shared code finds those inside it. */
function findStoredRemark({ tool }: Json, state: Json, result: ToolResult): Prompt[] {
  if (findRemark(result, tool === "question")) return [];
  const answers = tool === "question" ? asList(asRecord(state.metadata).answers).flatMap(asTexts) : [];
  const said = (asText(state.feedback) ?? answers.join("\n")).trim();
  return said ? [{ type: "prompt", at: result.at, text: said, role: "remark" }] : [];
}

/** One part holds a call and, once it has ended, its result. */
export function parseOpencodeToolEvents(part: Json, at: Time, cwd: string | undefined): Entry[] {
  const state = asRecord(part.state);
  const metadata = asRecord(state.metadata);
  const start = asTime(asRecord(state.time).start);
  const end = asTime(asRecord(state.time).end);
  const call = parseCall({ at: start ?? at, id: part.callID, name: part.tool, input: state.input, cwd });
  if (state.status !== "completed" && state.status !== "error") return [call];
  const { exitCode, failed } = toExitStatus(metadata.exit);
  const result: ToolResult = {
    type: "result",
    at: end ?? at,
    callId: call.id,
    text: asText(state.error) ?? asText(state.output) ?? "",
    failed: failed || state.status === "error",
    cause: state.cause === "refused" || state.cause === "cancelled" ? state.cause : undefined,
    exitCode,
    durationMs: start && end ? end - start : undefined,
    changes: parseExactChanges(call, metadata),
    childId: call.action === "delegate" ? asText(metadata.sessionId ?? metadata.sessionID) : undefined,
  };
  return [call, result, ...findStoredRemark(part, state, result)];
}
