/** Parses single lines of a transcript. */
import type { Notice, Prompt, Time, ToolResult, Usage } from "../../model/event.ts";
import { isRecord, type Json, number, record, records, text } from "../../model/json.ts";
import { insideElement, withoutElement } from "../shared/elements.ts";
import { about, checklist, edit, exitOf, read, run, toolTable, write, writtenPlan } from "../shared/tools.ts";

export const callOf = toolTable({
  Bash: run,
  PowerShell: run,
  Read: read,
  Write: write,
  Edit: edit,
  MultiEdit: edit,
  NotebookEdit: edit,
  Grep: about("search"),
  Glob: about("search"),
  WebFetch: about("fetch"),
  WebSearch: about("fetch"),
  Agent: about("delegate"),
  Task: about("delegate"),
  Skill: about("other"),
  TodoWrite: checklist,
  ExitPlanMode: writtenPlan,
});

/** Content is a text, one part or a list of parts. */
export function partTexts(content: unknown): string[] {
  if (typeof content === "string") return [content];
  return records(isRecord(content) ? [content] : content).flatMap((part) => text(part.text) ?? []);
}

const SUMMARY = /^<(cb_summary|conversation_history_summary)/;
const INJECTED = /^<(local-command-|teammate-message|task-notification)/;

export function isSummary({ isCompacted, isSummary, agent }: Json): boolean {
  return Boolean(isCompacted || isSummary || agent === "compact");
}

/** Reminders are removed first, because they can hold an example of `<user_query>`. */
export function typedText(content: unknown): string {
  const parts = partTexts(content).map((part) => withoutElement(part, "system-reminder").trim());
  const queries = parts.flatMap((part) => insideElement(part, "user_query") ?? []);
  const typed = queries.length > 0 ? queries : parts.filter((part) => !/^(@scene:\S+)?$/.test(part));
  return typed.join("\n").trim();
}

export function userEntry(line: Json, at: Time): Prompt | Notice | undefined {
  const flags: Json = { ...line, ...record(line.providerData) };
  const typed = typedText(line.content);
  if (flags.isMeta || flags.isCompactInternal || flags.teammateMessage || INJECTED.test(typed)) return undefined;
  if (isSummary(flags) || SUMMARY.test(typed)) return { type: "notice", at, notice: "compacted" };
  if (/^<command-(name|message)>/.test(typed)) {
    const command = ["command-name", "command-args"].flatMap((name) => insideElement(typed, name) || []).join(" ");
    return { type: "notice", at, notice: "command", text: command };
  }
  const images = records(line.content).filter(({ type }) => type === "image_blob_ref" || type === "input_image").length;
  if (flags.skipRun || (!typed && !images)) return undefined;
  return { type: "prompt", at, text: typed, images: images || undefined };
}

export function outcomeOf(line: Json): Pick<ToolResult, "text" | "failed" | "exitCode"> {
  const provider = record(line.providerData);
  const result = record(provider.toolResult);
  const { exitCode, failed } = exitOf(record(result.rawResponse).exitCode);
  const error = result.error || provider.error;
  const said = partTexts(line.output).join("\n") || text(result.content) || text(error) || "";
  return { text: said, failed: failed || line.status === "incomplete" || Boolean(error), exitCode };
}

/** The input count includes what was read from the cache and written to it. */
export function usageOf(provider: Json, at: Time): Usage | undefined {
  const { usage } = provider;
  if (!isRecord(usage)) return undefined;
  const raw = record(provider.rawUsage);
  const details = record(raw.prompt_tokens_details);
  const cached = records(usage.inputTokensDetails).reduce((sum, part) => sum + (number(part.cached_tokens) ?? 0), 0);
  const cacheRead = number(cached) || number(raw.prompt_cache_hit_tokens) || number(details.cached_tokens) || 0;
  const writes = [raw.prompt_cache_write_tokens, raw.cache_creation_input_tokens, details.cache_write_tokens];
  const cacheWrite = writes.map(number).find(Boolean) ?? 0;
  const input = number(usage.inputTokens) ?? number(usage.input_tokens);
  return {
    type: "usage",
    at,
    model: text(provider.model) ?? null,
    input: input === undefined ? null : (number(Math.max(0, input - cacheRead - cacheWrite)) ?? null),
    output: number(usage.outputTokens) ?? number(usage.output_tokens) ?? null,
    cacheRead,
    cacheWrite,
  };
}
