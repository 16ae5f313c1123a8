import type { FileChange, ToolResult } from "../../model/event.ts";
import { asNumber, asRecord, asText, isRecord, type Json, parseJson } from "../../model/json.ts";
import { toAbsolutePath } from "../../model/paths.ts";
import { collectArgumentValues } from "../shared/arguments.ts";
import { createAddChange, createDeleteChange } from "../shared/changes.ts";
import { listChangedPaths, parseDiffHunks } from "../shared/patch.ts";
import { parseUriPath } from "../shared/source-paths.ts";
import { extractTexts } from "./message-text.ts";
import { type CallFields, createCallFields, describeEdit, formatCommandLine } from "./tools.ts";

/** The fields of a result other than its call id and time. */
export type ResultFields = Omit<ToolResult, "type" | "at" | "callId">;
/** A call that Codex's interface reported after it finished. */
export type CompletedCall = Readonly<{ fields: CallFields; outcome: ResultFields; process?: string }>;

const HEADER =
  /^(?:(?:Chunk ID:|Wall time|Exit code:|Process (?:exited|running)|Original token count:|Total output lines:|Script (?:completed|failed|running|terminated)).{0,80}\n){1,8}Output:\n?/;
/** Outputs have no error flag, so a call that Codex did not carry out is known only by these words. */
const REFUSAL =
  /^(apply_patch verification failed|unsupported (custom tool )?call|failed to parse function arguments|(exec command|patch) rejected|(exec_command|write_stdin) failed|execution error|failed in sandbox|aborted( by user|$)|Script failed)/;

const PROCESS = /"session_id":(\d+)|^Process running with session ID (\d+)/gm;

/** The ids of the processes that an output reports as still running. */
export function findProcesses(output: string): string[] {
  return [...output.matchAll(PROCESS)].flatMap((match) => match[1] ?? match[2] ?? []);
}

function createOutcome(words: string, exitCode?: number, seconds?: number, failed = false): ResultFields {
  const durationMs = seconds === undefined ? undefined : asNumber(Math.round(seconds * 1000));
  return { text: words, failed: failed || Boolean(exitCode), exitCode, durationMs };
}

const matchNumber = (pattern: RegExp, header: string) => asNumber(Number(pattern.exec(header)?.[1]));

/** Parses the output that was sent to the model: plain text, text under a header, or JSON in a string. */
export function parseCodexOutcome(output: unknown): ResultFields & { process?: string } {
  const parts = extractTexts(isRecord(output) ? output.content : output);
  const words = parts.join("\n");
  if (/^\{\s*"(output|metadata|agent_id)"/.test(words)) {
    const { output: inner, metadata, agent_id } = asRecord(parseJson(words));
    if (typeof agent_id === "string") return { text: words, failed: false, childId: agent_id };
    if (typeof inner === "string" && isRecord(metadata)) {
      return createOutcome(inner, asNumber(metadata.exit_code), asNumber(metadata.duration_seconds));
    }
  }
  const refused = REFUSAL.test(words) || asRecord(output).success === false;
  const header = HEADER.exec(words)?.[0];
  if (!header) return { text: words, failed: refused };
  const body = words.slice(header.length + (header === parts[0] ? 1 : 0));
  const exitCode = matchNumber(/^(?:Exit code:|Process exited with code) (-?\d+)/m, header);
  const outcome = createOutcome(body, exitCode, matchNumber(/^Wall time:? ([\d.]+)/m, header), refused);
  return header.includes("Process running")
    ? { ...outcome, running: true, process: findProcesses(header)[0] }
    : outcome;
}

function parseSeconds({ duration }: Json): number | undefined {
  const seconds = asNumber(asRecord(duration).secs);
  return seconds === undefined ? undefined : seconds + (asNumber(asRecord(duration).nanos) ?? 0) / 1e9;
}

const hasFailed = ({ status, success }: Json) => status === "failed" || status === "declined" || success === false;
const markRefused = ({ status }: Json): Pick<ResultFields, "cause"> =>
  status === "declined" ? { cause: "refused" } : {};
const joinStreams = (item: Json) => extractTexts([item.stdout, item.stderr]).filter(Boolean).join("\n");

/** A path, or in newer files a `file:` URL. */
function parseFolder({ cwd }: Json): string | undefined {
  const named = asText(cwd);
  return named?.startsWith("file:") ? parseUriPath(named) : named;
}

function parseCommand(item: Json, cwd: string | undefined): CompletedCall {
  const line = formatCommandLine(item.command);
  const words = asText(item.aggregated_output) ?? joinStreams(item);
  const outcome = createOutcome(words, asNumber(item.exit_code), parseSeconds(item), hasFailed(item));
  return {
    fields: { name: "exec_command", action: "run", input: [line], command: line, folder: parseFolder(item) ?? cwd },
    outcome: { ...outcome, ...markRefused(item) },
    process: asText(item.process_id),
  };
}

function parseChange(path: string, change: Json, cwd: string | undefined): FileChange {
  if (change.type === "add") return createAddChange(path, asText(change.content) ?? "");
  if (change.type === "delete") return createDeleteChange(path, asText(change.content) ?? "");
  const movedTo = asText(change.move_path);
  const hunks = parseDiffHunks(asText(change.unified_diff) ?? "");
  return { path, kind: "update", ...hunks, ...(movedTo && { movedTo: toAbsolutePath(movedTo, cwd) }) };
}

function parsePatchItem(item: Json, cwd: string | undefined): CompletedCall {
  const changes = Object.entries(asRecord(item.changes)).map(([path, change]) =>
    parseChange(toAbsolutePath(path, cwd), asRecord(change), cwd),
  );
  const input = [...listChangedPaths(changes), ...changes.map(({ diff }) => diff)];
  const outcome = { text: joinStreams(item), failed: hasFailed(item), ...markRefused(item) };
  return {
    fields: { name: "apply_patch", input, ...describeEdit(changes) },
    outcome: { ...outcome, changes: changes.length > 0 ? changes : undefined },
  };
}

function parseMcpCall(item: Json, call: Json, result: Json, error: string | undefined): CompletedCall {
  const parts = extractTexts(result.content);
  const words = error ?? (parts.length > 0 ? parts : collectArgumentValues(result.structuredContent)).join("\n");
  const name = `mcp__${asText(call.server) ?? ""}__${asText(call.tool) ?? ""}`;
  const failed = hasFailed(item) || result.isError === true || error !== undefined;
  const outcome = createOutcome(words, undefined, parseSeconds(item), failed);
  return { fields: createCallFields(name, asRecord(call.arguments), undefined), outcome };
}

/** Parses a completed item, or the equivalent event in older files. */
export function parseCompletedCall(item: Json, cwd: string | undefined): CompletedCall | undefined {
  const { type } = item;
  if (type === "CommandExecution" || type === "exec_command_end") return parseCommand(item, cwd);
  if (type === "FileChange" || type === "patch_apply_end") return parsePatchItem(item, cwd);
  const result = asRecord(item.result);
  if (type === "McpToolCall") return parseMcpCall(item, item, result, asText(asRecord(item.error).message));
  if (type !== "mcp_tool_call_end") return undefined;
  return parseMcpCall(item, asRecord(item.invocation), asRecord(result.Ok), asText(result.Err));
}
