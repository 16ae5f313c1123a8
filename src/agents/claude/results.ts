import type { Time, ToolResult } from "../../model/event.ts";
import { type Json, number, text } from "../../model/json.ts";
import { contentText } from "../shared/blocks.ts";
import { inTag, withoutTrailingContext } from "./injected.ts";
import { readChanges } from "./patches.ts";

export type ResultContext = Readonly<{
  at: Time;
  cwd: string | undefined;
  /** The row's `toolUseResult`: a structured second copy of the result. */
  details: Json;
  /** The row's `toolDenialKind`, which newer versions give to a call that was not allowed to start. */
  denial?: unknown;
  readPersisted: (recordedPath: string) => string | undefined;
}>;

function wholeOutput(preview: string, { details, readPersisted }: ResultContext): string {
  const path = text(details.persistedOutputPath) ?? /saved to: (.+)/.exec(preview)?.[1]?.trim();
  // If the file is gone, the row's own copy is still longer than the preview.
  return (path && readPersisted(path)) || text(details.stdout) || preview;
}

/** Returns a subagent's report, without the surrounding instructions to the model. */
function subagentReport(output: string, details: Json): string | undefined {
  if (!text(details.agentId)) return undefined;
  return details.status === "async_launched" ? /^[^.\n]*\.?/.exec(output)?.[0] : contentText(details.content);
}

function outputOf(block: Json, context: ResultContext): string {
  const output = withoutTrailingContext(contentText(block.content));
  const report = subagentReport(output, context.details);
  if (report) return report;
  if (output.startsWith("<persisted-output>")) return wholeOutput(output, context);
  return (output.startsWith("<tool_use_error>") && inTag(output, "tool_use_error")) || output;
}

function findCause({ denial, details }: ResultContext): ToolResult["cause"] {
  if (text(denial)) return "refused";
  return details.interrupted === true ? "cancelled" : undefined;
}

export function resultOf(block: Json, context: ResultContext): ToolResult {
  const output = outputOf(block, context);
  const failed = block.is_error === true;
  const exitCode = failed ? /^Exit code (\d{1,10})\b/.exec(output)?.[1] : undefined;
  return {
    type: "result",
    at: context.at,
    callId: text(block.tool_use_id) ?? "",
    text: output,
    failed,
    cause: failed ? findCause(context) : undefined,
    exitCode: exitCode === undefined ? undefined : Number(exitCode),
    durationMs: number(context.details.totalDurationMs) ?? number(context.details.durationMs),
    changes: failed ? undefined : readChanges(context.details, context.cwd),
    childId: text(context.details.agentId),
  };
}

/** The number of the task that this result reports as created. */
export function createdTask(result: ToolResult): string | undefined {
  return /^Task #(\w{1,20}) created/.exec(result.text)?.[1];
}
