import { type Entry, type FileChange, isFileEdit, type Time, type ToolCall, type Usage } from "../../model/event.ts";
import {
  asList,
  asRecord,
  asRecords,
  asText,
  asTime,
  isRecord,
  type Json,
  parseEmbeddedJson,
} from "../../model/json.ts";
import { toAbsolutePath } from "../../model/paths.ts";
import { collectArgumentValues } from "../shared/arguments.ts";
import { createSpeech, createUsage, createUserEntry, hasTokens } from "../shared/events.ts";
import { toExitStatus } from "../shared/tools.ts";
import { parseCursorCall } from "./tools.ts";

/** `rawArgs` is what the model sent, and `params` is the editor's parsed version. Either may be missing. */
function parseToolCall(tool: Json, id: string, at: Time, cwd: string | undefined): ToolCall {
  const [sent, params] = [parseEmbeddedJson(tool.rawArgs), asRecord(parseEmbeddedJson(tool.params))];
  const input = collectArgumentValues(sent).some(Boolean) ? sent : params;
  const call = parseCursorCall({ at, id, name: tool.name, input, cwd });
  const named = asText(params.relativeWorkspacePath ?? params.targetFile);
  const lacksFile = !call.files?.length && (isFileEdit(call) || call.action === "read");
  return named && lacksFile ? { ...call, files: [toAbsolutePath(named, cwd)] } : call;
}

/** For edits whose arguments hold no old text. The editor puts a space after each line's sign. */
function parseChanges(result: Json, { files, changes }: ToolCall): FileChange[] | undefined {
  const chunks = asRecords(asRecord(result.diff).chunks).flatMap((chunk) => asText(chunk.diffString) ?? []);
  if (!files?.[0] || chunks.length === 0 || changes?.some((change) => change.diff)) return undefined;
  const diff = chunks.map((chunk) => `@@\n${chunk.replace(/^([-+ ]) /gm, "$1")}`).join("\n");
  return [{ path: files[0], kind: "update", diff }];
}

function parseToolEntries(tool: Json, id: string, at: Time, cwd: string | undefined): Entry[] {
  const call = parseToolCall(tool, id, at, cwd);
  const [given, error] = [parseEmbeddedJson(tool.result), parseEmbeddedJson(tool.error)];
  const result = asRecord(given);
  const { exitCode, failed } = toExitStatus(result.exitCode);
  // Cursor gives the status `cancelled` to a call that the user rejected.
  const cause = tool.status === "cancelled" || result.rejected === true ? "refused" : undefined;
  const stopped = tool.status === "error" || cause !== undefined;
  if (!given && !error && !stopped && tool.status !== "completed") return [call];
  const output = asText(result.output ?? result.contents ?? asRecord(error).clientVisibleErrorMessage);
  const said = output ?? (isRecord(result.diff) ? "" : collectArgumentValues([given, error]).join("\n"));
  const changes = parseChanges(result, call);
  const answer = asRecords(tool.name === "ask_question" ? result.answers : [])
    .flatMap(({ selectedOptionIds, freeformText }) => [...asList(selectedOptionIds), freeformText])
    .flatMap((each) => asText(each)?.trim() || [])
    .join("\n");
  return [
    call,
    { type: "result", at, callId: id, text: said, exitCode, failed: failed || stopped, cause, changes },
    ...(answer ? [{ type: "prompt", at, text: answer, role: "remark" } as const] : []),
  ];
}

export function parseBubbleEntries(bubble: Json, index: number, cwd: string | undefined): Entry[] {
  const at = asTime(bubble.createdAt);
  const said = asText(bubble.text)?.trim();
  if (bubble.type === 1) return createUserEntry(at, said ?? "", asList(bubble.images).length);
  const tool = asRecord(bubble.toolFormerData);
  const entries: Entry[] = createSpeech("thinking", at, asText(asRecord(bubble.thinking).text)?.trim());
  if (said) entries.push({ type: bubble.type === 2 ? "reply" : "unknown", at, text: said });
  return asText(tool.name) ? [...entries, ...parseToolEntries(tool, `call ${index}`, at, cwd)] : entries;
}

/** Newer versions write zeros, which mean that the counts are unknown. */
export function parseBubbleUsage(bubble: Json, model: string | null): Usage[] {
  const { inputTokens, outputTokens } = asRecord(bubble.tokenCount);
  return [createUsage(asTime(bubble.createdAt), model, [inputTokens, outputTokens])].filter(hasTokens);
}
