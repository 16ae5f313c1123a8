import type { Time, ToolResult } from "../../model/event.ts";
import { asNumber, asText, type Json } from "../../model/json.ts";
import { joinBlockTexts } from "../shared/blocks.ts";
import { extractTag, stripTrailingContext } from "./injected.ts";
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

function readFullOutput(preview: string, { details, readPersisted }: ResultContext): string {
  const path = asText(details.persistedOutputPath) ?? /saved to: (.+)/.exec(preview)?.[1]?.trim();
  // If the file is gone, the row's own copy is still longer than the preview.
  return (path && readPersisted(path)) || asText(details.stdout) || preview;
}

/** Returns a subagent's report, without the surrounding instructions to the model. */
function extractSubagentReport(output: string, details: Json): string | undefined {
  if (!asText(details.agentId)) return undefined;
  return details.status === "async_launched" ? /^[^.\n]*\.?/.exec(output)?.[0] : joinBlockTexts(details.content);
}

function extractOutput(block: Json, context: ResultContext): string {
  const output = stripTrailingContext(joinBlockTexts(block.content));
  const report = extractSubagentReport(output, context.details);
  if (report) return report;
  if (output.startsWith("<persisted-output>")) return readFullOutput(output, context);
  return (output.startsWith("<tool_use_error>") && extractTag(output, "tool_use_error")) || output;
}

function findCause({ denial, details }: ResultContext): ToolResult["cause"] {
  if (asText(denial)) return "refused";
  return details.interrupted === true ? "cancelled" : undefined;
}

export function parseClaudeResult(block: Json, context: ResultContext): ToolResult {
  const output = extractOutput(block, context);
  const failed = block.is_error === true;
  const exitCode = failed ? /^Exit code (\d{1,10})\b/.exec(output)?.[1] : undefined;
  return {
    type: "result",
    at: context.at,
    callId: asText(block.tool_use_id) ?? "",
    text: output,
    failed,
    cause: failed ? findCause(context) : undefined,
    exitCode: exitCode === undefined ? undefined : Number(exitCode),
    durationMs: asNumber(context.details.totalDurationMs) ?? asNumber(context.details.durationMs),
    changes: failed ? undefined : readChanges(context.details, context.cwd),
    childId: asText(context.details.agentId),
  };
}
