import type { FileChange, Prompt, Time, ToolCall, ToolResult } from "../../model/event.ts";
import { type Json, list, record, records, text, texts, time } from "../../model/json.ts";
import { hunksIn } from "../shared/patch.ts";
import { findRemark } from "../shared/remarks.ts";
import { about, checklist, edit, exitOf, patch, read, run, toolTable, write } from "../shared/tools.ts";

const callOf = toolTable({
  bash: run,
  shell: run,
  read,
  edit,
  multiedit: edit,
  write,
  patch,
  apply_patch: patch,
  grep: about("search"),
  glob: about("search"),
  list: about("search"),
  codesearch: about("search"),
  webfetch: about("fetch"),
  websearch: about("fetch"),
  task: about("delegate"),
  subagent: about("delegate"),
  skill: about("other"),
  todowrite: checklist,
});

/** The recorded diff may have lost the indentation that all its lines share. A line from the arguments shows how much. */
function reindented(recorded: string, asked: string): Pick<FileChange, "diff" | "inexact"> {
  const bare = (line: string) => line.charAt(0) + line.slice(1).trimStart();
  const changed = (diff: string) => diff.split("\n").filter((line) => /^[-+]\s*\S/.test(line));
  const [given, shown] = [changed(asked), changed(recorded)];
  const lost = given.flatMap((line, i) => {
    const other = shown[i] ?? "";
    return bare(other) === bare(line) && line.length > other.length
      ? line.slice(1, 1 + line.length - other.length)
      : [];
  });
  if (lost.length > 0) return { diff: recorded.replace(/^[-+ ](?=.*\S)/gm, `$&${lost.at(-1)}`) };
  // The arguments' first line may start after its indentation, and a file's first line has none.
  const isKnown = /^@@ -[01]\b/.test(recorded) || /^[- ].*\n(?:\+.*\n)*[- ]\s*\S|^[-+ ][\t ]+\S/m.test(asked);
  return isKnown ? { diff: recorded } : { diff: recorded, inexact: true };
}

/** The recorded diff has line numbers, which the arguments lack. */
function exactChanges({ action, changes = [] }: ToolCall, metadata: Json): FileChange[] | undefined {
  const hunks = hunksIn(text(metadata.diff) ?? text(records(metadata.files)[0]?.patch) ?? "");
  return action === "edit" && changes.length === 1 && hunks.diff
    ? changes.map((change) => ({ ...change, ...hunks, ...reindented(hunks.diff, change.diff) }))
    : undefined;
}

/**
 * Finds an answer or a reason for refusing that is stored outside the result's text. Shared code finds those inside the
 * text.
 */
function findStoredRemark({ tool }: Json, state: Json, result: ToolResult): Prompt[] {
  if (findRemark(result, tool === "question")) return [];
  const answers = tool === "question" ? list(record(state.metadata).answers).flatMap(texts) : [];
  const said = (text(state.feedback) ?? answers.join("\n")).trim();
  return said ? [{ type: "prompt", at: result.at, text: said, role: "remark" }] : [];
}

/** One part holds a call and, once it has ended, its result. */
export function toolEvents(part: Json, at: Time, cwd: string | undefined): (ToolCall | ToolResult | Prompt)[] {
  const state = record(part.state);
  const metadata = record(state.metadata);
  const start = time(record(state.time).start);
  const end = time(record(state.time).end);
  const call = callOf({ at: start ?? at, id: part.callID, name: part.tool, input: state.input, cwd });
  if (state.status !== "completed" && state.status !== "error") return [call];
  const { exitCode, failed } = exitOf(metadata.exit);
  const result: ToolResult = {
    type: "result",
    at: end ?? at,
    callId: call.id,
    text: text(state.error) ?? text(state.output) ?? "",
    failed: failed || state.status === "error",
    cause: state.cause === "refused" || state.cause === "cancelled" ? state.cause : undefined,
    exitCode,
    durationMs: start && end ? end - start : undefined,
    changes: exactChanges(call, metadata),
    childId: call.action === "delegate" ? text(metadata.sessionId ?? metadata.sessionID) : undefined,
  };
  return [call, result, ...findStoredRemark(part, state, result)];
}
