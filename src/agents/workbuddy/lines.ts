/** Parses single lines of a transcript. */
import type { Notice, Prompt, Time, ToolResult, Usage } from "../../model/event.ts";
import { asNumber, asRecord, asRecords, asText, isRecord, type Json } from "../../model/json.ts";
import { extractElement, stripElement } from "../shared/elements.ts";
import {
  createCallParser,
  describeBySubject,
  describeChecklist,
  describeWrittenPlan,
  edit,
  read,
  run,
  toExitStatus,
  write,
} from "../shared/tools.ts";

export const parseWorkbuddyCall = createCallParser({
  Bash: run,
  PowerShell: run,
  Read: read,
  Write: write,
  Edit: edit,
  MultiEdit: edit,
  NotebookEdit: edit,
  Grep: describeBySubject("search"),
  Glob: describeBySubject("search"),
  WebFetch: describeBySubject("fetch"),
  WebSearch: describeBySubject("fetch"),
  Agent: describeBySubject("delegate"),
  Task: describeBySubject("delegate"),
  Skill: describeBySubject("other"),
  TodoWrite: describeChecklist,
  ExitPlanMode: describeWrittenPlan,
});

/** Content is a text, one part or a list of parts. */
export function extractWorkbuddyTexts(content: unknown): string[] {
  if (typeof content === "string") return [content];
  return asRecords(isRecord(content) ? [content] : content).flatMap((part) => asText(part.text) ?? []);
}

const SUMMARY = /^<(cb_summary|conversation_history_summary)/;
const INJECTED = /^<(local-command-|teammate-message|task-notification)/;

export function isSummary({ isCompacted, isSummary, agent }: Json): boolean {
  return Boolean(isCompacted || isSummary || agent === "compact");
}

/** Reminders are removed first, because they can hold an example of `<user_query>`. */
export function extractTypedText(content: unknown): string {
  const parts = extractWorkbuddyTexts(content).map((part) => stripElement(part, "system-reminder").trim());
  const queries = parts.flatMap((part) => extractElement(part, "user_query") ?? []);
  const typed = queries.length > 0 ? queries : parts.filter((part) => !/^(@scene:\S+)?$/.test(part));
  return typed.join("\n").trim();
}

export function parseWorkbuddyUserEntry(line: Json, at: Time): Prompt | Notice | undefined {
  const flags: Json = { ...line, ...asRecord(line.providerData) };
  const typed = extractTypedText(line.content);
  if (flags.isMeta || flags.isCompactInternal || flags.teammateMessage || INJECTED.test(typed)) return undefined;
  if (isSummary(flags) || SUMMARY.test(typed)) return { type: "notice", at, notice: "compacted" };
  if (/^<command-(name|message)>/.test(typed)) {
    const command = ["command-name", "command-args"].flatMap((name) => extractElement(typed, name) || []).join(" ");
    return { type: "notice", at, notice: "command", text: command };
  }
  const images = asRecords(line.content).filter(
    ({ type }) => type === "image_blob_ref" || type === "input_image",
  ).length;
  if (flags.skipRun || (!typed && !images)) return undefined;
  return { type: "prompt", at, text: typed, images: images || undefined };
}

export function parseWorkbuddyOutcome(line: Json): Pick<ToolResult, "text" | "failed" | "exitCode"> {
  const provider = asRecord(line.providerData);
  const result = asRecord(provider.toolResult);
  const { exitCode, failed } = toExitStatus(asRecord(result.rawResponse).exitCode);
  const error = result.error || provider.error;
  const said = extractWorkbuddyTexts(line.output).join("\n") || asText(result.content) || asText(error) || "";
  return { text: said, failed: failed || line.status === "incomplete" || Boolean(error), exitCode };
}

/** The input count includes what was read from the cache and written to it. */
export function parseWorkbuddyUsage(provider: Json, at: Time): Usage | undefined {
  const { usage } = provider;
  if (!isRecord(usage)) return undefined;
  const raw = asRecord(provider.rawUsage);
  const details = asRecord(raw.prompt_tokens_details);
  const cached = asRecords(usage.inputTokensDetails).reduce(
    (sum, part) => sum + (asNumber(part.cached_tokens) ?? 0),
    0,
  );
  const cacheRead = asNumber(cached) || asNumber(raw.prompt_cache_hit_tokens) || asNumber(details.cached_tokens) || 0;
  const writes = [raw.prompt_cache_write_tokens, raw.cache_creation_input_tokens, details.cache_write_tokens];
  const cacheWrite = writes.map(asNumber).find(Boolean) ?? 0;
  const input = asNumber(usage.inputTokens) ?? asNumber(usage.input_tokens);
  return {
    type: "usage",
    at,
    model: asText(provider.model) ?? null,
    input: input === undefined ? null : (asNumber(Math.max(0, input - cacheRead - cacheWrite)) ?? null),
    output: asNumber(usage.outputTokens) ?? asNumber(usage.output_tokens) ?? null,
    cacheRead,
    cacheWrite,
  };
}
