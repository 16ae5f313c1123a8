/** Parses single lines of a transcript. */
import type { Entry, Notice, Prompt, Time, ToolResult, Usage } from "../../model/event.ts";
import { asNumber, asRecord, asRecords, asText, isRecord, type Json } from "../../model/json.ts";
import { extractElement, stripElement } from "../shared/elements.ts";
import { createUsage, createUserEntry, subtractCached } from "../shared/events.ts";
import { defineTools } from "../shared/tool-table.ts";
import { describeBySubject, describeWrittenPlan, toExitStatus } from "../shared/tools.ts";

export const parseCall = defineTools(
  {
    run: ["Bash", "PowerShell"],
    read: ["Read"],
    write: ["Write"],
    edit: ["Edit", "MultiEdit", "NotebookEdit"],
    search: ["Grep", "Glob"],
    fetch: ["WebFetch", "WebSearch"],
    delegate: ["Agent", "Task"],
    checklist: ["TodoWrite"],
  },
  { Skill: describeBySubject("other"), ExitPlanMode: describeWrittenPlan },
);

/** Content is a text, one part or a list of parts. */
function extractTexts(content: unknown): string[] {
  if (typeof content === "string") return [content];
  return asRecords(isRecord(content) ? [content] : content).flatMap((part) => asText(part.text) ?? []);
}

const SUMMARY = /^<(cb_summary|conversation_history_summary)/;
const INJECTED = /^<(local-command-|teammate-message|task-notification)/;

function isSummary({ isCompacted, isSummary, agent }: Json): boolean {
  return Boolean(isCompacted || isSummary || agent === "compact");
}

/** Reminders are removed first, because they can hold an example of `<user_query>`. */
export function extractTypedText(content: unknown): string {
  const parts = extractTexts(content).map((part) => stripElement(part, "system-reminder").trim());
  const queries = parts.flatMap((part) => extractElement(part, "user_query") ?? []);
  const typed = queries.length > 0 ? queries : parts.filter((part) => !/^(@scene:\S+)?$/.test(part));
  return typed.join("\n").trim();
}

export function parseUserEntry(line: Json, at: Time): Prompt | Notice | undefined {
  const flags: Json = { ...line, ...asRecord(line.providerData) };
  const typed = extractTypedText(line.content);
  if (flags.isMeta || flags.isCompactInternal || flags.teammateMessage || INJECTED.test(typed)) return undefined;
  if (isSummary(flags) || SUMMARY.test(typed)) return { type: "notice", at, notice: "compacted" };
  if (/^<command-(name|message)>/.test(typed)) {
    const command = ["command-name", "command-args"].flatMap((name) => extractElement(typed, name) || []).join(" ");
    return { type: "notice", at, notice: "command", text: command };
  }
  const images = asRecords(line.content).filter(({ type }) => type === "image_blob_ref" || type === "input_image");
  return flags.skipRun ? undefined : createUserEntry(at, typed, images.length)[0];
}

export function parseSpeech(line: Json, at: Time): Entry[] {
  const isThinking = line.type === "reasoning";
  if (!isThinking && (line.type !== "message" || line.role !== "assistant")) return [];
  const provider = asRecord(line.providerData);
  const text = extractTexts(isThinking ? line.rawContent : line.content).join("\n");
  if (!text.trim() || isSummary(provider) || provider.isCompactInternal) return [];
  if (provider.skipRun)
    return [{ type: "notice", at, notice: /interrupt/i.test(text) ? "interrupted" : "error", text }];
  return [{ type: isThinking ? "thinking" : "reply", at, text }];
}

export function parseResult(line: Json, callId: string, at: Time): ToolResult {
  const provider = asRecord(line.providerData);
  const result = asRecord(provider.toolResult);
  const { exitCode, failed } = toExitStatus(asRecord(result.rawResponse).exitCode);
  const error = result.error || provider.error;
  const said = extractTexts(line.output).join("\n") || asText(result.content) || asText(error) || "";
  const hasError = line.status === "incomplete" || Boolean(error);
  return { type: "result", at, callId, text: said, failed: failed || hasError, exitCode };
}

/** The input count includes what was read from the cache and written to it. */
export function parseUsage(provider: Json, at: Time): Usage | undefined {
  const { usage } = provider;
  if (!isRecord(usage)) return undefined;
  const raw = asRecord(provider.rawUsage);
  const details = asRecord(raw.prompt_tokens_details);
  const parts = asRecords(usage.inputTokensDetails);
  const cached = parts.reduce((sum, part) => sum + (asNumber(part.cached_tokens) ?? 0), 0);
  const cacheRead = asNumber(cached) || asNumber(raw.prompt_cache_hit_tokens) || asNumber(details.cached_tokens) || 0;
  const writes = [raw.prompt_cache_write_tokens, raw.cache_creation_input_tokens, details.cache_write_tokens];
  const cacheWrite = writes.map(asNumber).find(Boolean) ?? 0;
  const input = asNumber(usage.inputTokens) ?? asNumber(usage.input_tokens);
  const output = asNumber(usage.outputTokens) ?? usage.output_tokens;
  return subtractCached(createUsage(at, provider.model, [input, output, cacheRead, cacheWrite]));
}
