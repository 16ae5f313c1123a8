import type { Time, Usage } from "../../model/event.ts";
import { asNumber, asRecord, asText, asTime, isRecord, type Json } from "../../model/json.ts";

/** The names of the prompt, cached, output and total counts, in a reply and in the telemetry. */
const REPLY_COUNTS = ["promptTokenCount", "cachedContentTokenCount", "candidatesTokenCount", "totalTokenCount"];
const EVENT_COUNTS = ["input_token_count", "cached_content_token_count", "output_token_count", "total_token_count"];

/** Providers differ on whether the candidates' count includes thoughts, so the total decides. */
function createUsage(counts: Json, names: readonly string[], model: unknown, at: Time): Usage {
  const [prompt, cached, candidates, total] = names.map((name) => asNumber(counts[name]));
  return {
    type: "usage",
    at,
    model: asText(model) ?? null,
    input: prompt === undefined ? null : Math.max(0, prompt - (cached ?? 0)),
    output: total && prompt !== undefined ? Math.max(0, total - prompt) : (candidates ?? null),
    cacheRead: cached ?? null,
    cacheWrite: null,
  };
}

export function parseQwenUsage(row: Json, at: Time): Usage {
  const usage = createUsage(asRecord(row.usageMetadata), REPLY_COUNTS, row.model, at);
  return { ...usage, responseId: asText(row.uuid) || undefined };
}

/** Finds the requests that only the telemetry records: summaries, titles, retries and memory updates. */
export class BackgroundRequests {
  /** Requests keyed by prompt token count, which the matching reply's record repeats. */
  readonly #unanswered = new Map<unknown, Usage[]>();

  addRow(row: Json): void {
    if (row.forkedFrom) return;
    if (row.type === "assistant" && isRecord(row.usageMetadata))
      this.#unanswered.get(row.usageMetadata.promptTokenCount)?.pop();
    const event = asRecord(asRecord(row.systemPayload).uiEvent);
    if (!asText(event["event.name"])?.endsWith(".api_response")) return;
    // Any other subagent has a transcript of its own.
    if (asText(event.subagent_name)?.startsWith("managed-") === false) return;
    const counted = createUsage(event, EVENT_COUNTS, event.model, asTime(row.timestamp));
    const usage: Usage = { ...counted, purpose: "background" };
    if (!this.#unanswered.get(event.input_token_count)?.push(usage))
      this.#unanswered.set(event.input_token_count, [usage]);
  }

  list(): Usage[] {
    return [...this.#unanswered.values()].flat();
  }
}
