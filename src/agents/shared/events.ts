/** Builds the events and facts that every reader needs from untrusted values. */
import type { AgentText, Notice, Prompt, Time, Usage } from "../../model/event.ts";
import { asNumber, asText, asTime } from "../../model/json.ts";

/** What a subagent receives in the user's role is its task, which nobody typed. */
export function createUserEntry(at: Time, text: string, images = 0, isSubagent = false): (Prompt | Notice)[] {
  if (!text.trim() && !images) return [];
  if (isSubagent) return [{ type: "notice", at, notice: "task", text }];
  return [{ type: "prompt", at, text, images: images || undefined }];
}

export function createSpeech(type: "reply" | "thinking", at: Time, text: unknown): AgentText[] {
  return typeof text === "string" && text.trim() ? [{ type, at, text }] : [];
}

/** `counts` are the input, output, cache read and cache write. One that is not a number was not recorded. */
export function createUsage(at: Time, model: unknown, counts: readonly unknown[]): Usage {
  const [input = null, output = null, cacheRead = null, cacheWrite = null] = counts.map(asNumber);
  return { type: "usage", at, model: asText(model) ?? null, input, output, cacheRead, cacheWrite };
}

export const hasTokens = (usage: Usage) => Boolean(usage.input || usage.output || usage.cacheRead || usage.cacheWrite);

/** For an agent whose input count includes what was read from the cache and written to it. */
export function subtractCached(usage: Usage): Usage {
  const { input, cacheRead, cacheWrite } = usage;
  return input === null ? usage : { ...usage, input: Math.max(0, input - (cacheRead ?? 0) - (cacheWrite ?? 0)) };
}

export function parseTimes(created: unknown, modified: unknown) {
  return { createdAt: asTime(created) ?? undefined, modifiedAt: asTime(modified) ?? undefined };
}
