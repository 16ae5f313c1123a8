import { changesFiles, type Entry, type FileChange, type Time, type ToolCall, type Usage } from "../../model/event.ts";
import { isRecord, type Json, list, number, record, records, text, time, unpacked } from "../../model/json.ts";
import { absolutePath } from "../../model/paths.ts";
import { argumentValues } from "../shared/arguments.ts";
import { exitOf } from "../shared/tools.ts";
import { callOf } from "./tools.ts";

/** `rawArgs` is what the model sent, and `params` is the editor's parsed version. Either may be missing. */
function callIn(tool: Json, id: string, at: Time, cwd: string | undefined): ToolCall {
  const [sent, params] = [unpacked(tool.rawArgs), record(unpacked(tool.params))];
  const call = callOf({ at, id, name: tool.name, input: argumentValues(sent).some(Boolean) ? sent : params, cwd });
  const named = text(params.relativeWorkspacePath ?? params.targetFile);
  const lacksFile = !call.files?.length && (changesFiles(call) || call.action === "read");
  return named && lacksFile ? { ...call, files: [absolutePath(named, cwd)] } : call;
}

/** For edits whose arguments hold no old text. The editor puts a space after each line's sign. */
function changesIn(result: Json, { files, changes }: ToolCall): FileChange[] | undefined {
  const chunks = records(record(result.diff).chunks).flatMap((chunk) => text(chunk.diffString) ?? []);
  if (!files?.[0] || chunks.length === 0 || changes?.some((change) => change.diff)) return undefined;
  const diff = chunks.map((chunk) => `@@\n${chunk.replace(/^([-+ ]) /gm, "$1")}`).join("\n");
  return [{ path: files[0], kind: "update", diff }];
}

function toolEntries(tool: Json, id: string, at: Time, cwd: string | undefined): Entry[] {
  const call = callIn(tool, id, at, cwd);
  const [given, error] = [unpacked(tool.result), unpacked(tool.error)];
  const result = record(given);
  const { exitCode, failed } = exitOf(result.exitCode);
  // Cursor gives the status `cancelled` to a call that the user rejected.
  const cause = tool.status === "cancelled" || result.rejected === true ? "refused" : undefined;
  const stopped = tool.status === "error" || cause !== undefined;
  if (!given && !error && !stopped && tool.status !== "completed") return [call];
  const output = text(result.output ?? result.contents ?? record(error).clientVisibleErrorMessage);
  const said = output ?? (isRecord(result.diff) ? "" : argumentValues([given, error]).join("\n"));
  const changes = changesIn(result, call);
  const answer = records(tool.name === "ask_question" ? result.answers : [])
    .flatMap(({ selectedOptionIds, freeformText }) => [...list(selectedOptionIds), freeformText])
    .flatMap((each) => text(each)?.trim() || [])
    .join("\n");
  return [
    call,
    { type: "result", at, callId: id, text: said, exitCode, failed: failed || stopped, cause, changes },
    ...(answer ? [{ type: "prompt", at, text: answer, role: "remark" } as const] : []),
  ];
}

export function bubbleEntries(bubble: Json, index: number, cwd: string | undefined): Entry[] {
  const at = time(bubble.createdAt);
  const said = text(bubble.text)?.trim();
  if (bubble.type === 1) {
    const images = list(bubble.images).length || undefined;
    return said || images ? [{ type: "prompt", at, text: said ?? "", images }] : [];
  }
  const thought = text(record(bubble.thinking).text)?.trim();
  const tool = record(bubble.toolFormerData);
  const entries: Entry[] = [];
  if (thought) entries.push({ type: "thinking", at, text: thought });
  if (said) entries.push({ type: bubble.type === 2 ? "reply" : "unknown", at, text: said });
  return text(tool.name) ? [...entries, ...toolEntries(tool, `call ${index}`, at, cwd)] : entries;
}

/** Newer versions write zeros, which mean that the counts are unknown. */
export function bubbleUsage(bubble: Json, model: string | null): Usage[] {
  const counts = record(bubble.tokenCount);
  const [input, output] = [number(counts.inputTokens) ?? null, number(counts.outputTokens) ?? null];
  if (!input && !output) return [];
  return [{ type: "usage", at: time(bubble.createdAt), model, input, output, cacheRead: null, cacheWrite: null }];
}
