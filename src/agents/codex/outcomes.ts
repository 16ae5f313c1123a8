import type { FileChange, ToolResult } from "../../model/event.ts";
import { isRecord, type Json, number, parseJson, record, text } from "../../model/json.ts";
import { absolutePath } from "../../model/paths.ts";
import { argumentValues } from "../shared/arguments.ts";
import { createdFile, deletedFile } from "../shared/changes.ts";
import { changedFiles, hunksIn } from "../shared/patch.ts";
import { pathOfUri } from "../shared/source-paths.ts";
import { findProcesses } from "./scripts.ts";
import { commandLine, type Deed, deedOf, editing } from "./tools.ts";
import { partTexts } from "./words.ts";

/** The fields of a result other than its call id and time. */
export type Outcome = Omit<ToolResult, "type" | "at" | "callId">;
/** A call that Codex's interface reported after it finished. */
export type Operation = Readonly<{ fields: Deed; outcome: Outcome; process?: string }>;

const HEADER =
  /^(?:(?:Chunk ID:|Wall time|Exit code:|Process (?:exited|running)|Original token count:|Total output lines:|Script (?:completed|failed|running|terminated)).{0,80}\n){1,8}Output:\n?/;
/** Outputs have no error flag, so a call that Codex did not carry out is known only by these words. */
const REFUSAL =
  /^(apply_patch verification failed|unsupported (custom tool )?call|failed to parse function arguments|(exec command|patch) rejected|(exec_command|write_stdin) failed|execution error|failed in sandbox|aborted( by user|$)|Script failed)/;

function exited(words: string, exitCode: number | undefined, seconds: number | undefined, failed = false): Outcome {
  const durationMs = seconds === undefined ? undefined : number(Math.round(seconds * 1000));
  return { text: words, failed: failed || Boolean(exitCode), exitCode, durationMs };
}

function figure(pattern: RegExp, header: string): number | undefined {
  return number(Number(pattern.exec(header)?.[1]));
}

/** Parses the output that was sent to the model: plain text, text under a header, or JSON in a string. */
export function outcomeOf(output: unknown): Outcome & { process?: string } {
  const parts = partTexts(isRecord(output) ? output.content : output);
  const words = parts.join("\n");
  if (/^\{\s*"(output|metadata|agent_id)"/.test(words)) {
    const { output: inner, metadata, agent_id } = record(parseJson(words));
    if (typeof agent_id === "string") return { text: words, failed: false, childId: agent_id };
    if (typeof inner === "string" && isRecord(metadata)) {
      return exited(inner, number(metadata.exit_code), number(metadata.duration_seconds));
    }
  }
  const refused = REFUSAL.test(words) || record(output).success === false;
  const header = HEADER.exec(words)?.[0];
  if (!header) return { text: words, failed: refused };
  const body = words.slice(header.length + (header === parts[0] ? 1 : 0));
  const exitCode = figure(/^(?:Exit code:|Process exited with code) (-?\d+)/m, header);
  const outcome = exited(body, exitCode, figure(/^Wall time:? ([\d.]+)/m, header), refused);
  return header.includes("Process running")
    ? { ...outcome, running: true, process: findProcesses(header)[0] }
    : outcome;
}

function secondsOf({ duration }: Json): number | undefined {
  const seconds = number(record(duration).secs);
  return seconds === undefined ? undefined : seconds + (number(record(duration).nanos) ?? 0) / 1e9;
}

const wentWrong = ({ status, success }: Json) => status === "failed" || status === "declined" || success === false;
const markRefused = ({ status }: Json): Pick<Outcome, "cause"> => (status === "declined" ? { cause: "refused" } : {});
const streamsOf = (item: Json) => partTexts([item.stdout, item.stderr]).filter(Boolean).join("\n");

/** A path, or in newer files a `file:` URL. */
function folderOf({ cwd }: Json): string | undefined {
  const named = text(cwd);
  return named?.startsWith("file:") ? pathOfUri(named) : named;
}

function command(item: Json, cwd: string | undefined): Operation {
  const line = commandLine(item.command);
  const words = text(item.aggregated_output) ?? streamsOf(item);
  return {
    fields: { name: "exec_command", action: "run", input: [line], command: line, folder: folderOf(item) ?? cwd },
    outcome: { ...exited(words, number(item.exit_code), secondsOf(item), wentWrong(item)), ...markRefused(item) },
    process: text(item.process_id),
  };
}

function changeOf(path: string, change: Json, cwd: string | undefined): FileChange {
  if (change.type === "add") return createdFile(path, text(change.content) ?? "");
  if (change.type === "delete") return deletedFile(path, text(change.content) ?? "");
  const movedTo = text(change.move_path);
  const hunks = hunksIn(text(change.unified_diff) ?? "");
  return movedTo
    ? { path, kind: "update", ...hunks, movedTo: absolutePath(movedTo, cwd) }
    : { path, kind: "update", ...hunks };
}

function patch(item: Json, cwd: string | undefined): Operation {
  const changes = Object.entries(record(item.changes)).map(([path, change]) =>
    changeOf(absolutePath(path, cwd), record(change), cwd),
  );
  return {
    fields: {
      name: "apply_patch",
      input: [...changedFiles(changes), ...changes.map(({ diff }) => diff)],
      ...editing(changes),
    },
    outcome: {
      text: streamsOf(item),
      failed: wentWrong(item),
      ...markRefused(item),
      changes: changes.length > 0 ? changes : undefined,
    },
  };
}

function mcp(item: Json, call: Json, result: Json, error: string | undefined): Operation {
  const parts = partTexts(result.content);
  const words = error ?? (parts.length > 0 ? parts : argumentValues(result.structuredContent)).join("\n");
  return {
    fields: deedOf(`mcp__${text(call.server) ?? ""}__${text(call.tool) ?? ""}`, record(call.arguments), undefined),
    outcome: exited(
      words,
      undefined,
      secondsOf(item),
      wentWrong(item) || result.isError === true || error !== undefined,
    ),
  };
}

/** Parses a completed item, or the equivalent event in older files. */
export function operationOf(item: Json, cwd: string | undefined): Operation | undefined {
  switch (item.type) {
    case "CommandExecution":
    case "exec_command_end":
      return command(item, cwd);
    case "FileChange":
    case "patch_apply_end":
      return patch(item, cwd);
    case "McpToolCall":
      return mcp(item, item, record(item.result), text(record(item.error).message));
    case "mcp_tool_call_end":
      return mcp(item, record(item.invocation), record(record(item.result).Ok), text(record(item.result).Err));
    default:
      return undefined;
  }
}
