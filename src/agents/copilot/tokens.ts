import type { Time, Usage } from "../../model/event.ts";
import { asNumber, asRecord, asText, type Json } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";

/** `inputTokens` includes cached tokens. `before` is the part of a running total that was already counted. */
function parseUsage(counts: Json, model: string | undefined, at: Time, before: Json = {}): Usage {
  const count = (name: string) => Math.max(0, (asNumber(counts[name]) ?? 0) - (asNumber(before[name]) ?? 0));
  const [cacheRead, cacheWrite] = [count("cacheReadTokens"), count("cacheWriteTokens")];
  const input = Math.max(0, count("inputTokens") - cacheRead - cacheWrite);
  return { type: "usage", at, model: model ?? null, input, output: count("outputTokens"), cacheRead, cacheWrite };
}

/**
 * Takes each run's tokens from the best available source: per-request records, then the totals at shutdown, and finally
 * (for a live or crashed run) each message's output count.
 */
export class UsageTracker {
  readonly #totals = new Map<string, Json>();
  #perRequest = false;
  /** A request's record comes before its message. */
  #held: Usage | undefined;
  #outputs: Usage[] = [];

  constructor(private readonly out: Recorder) {}

  addRequest(row: Json, at: Time): void {
    this.release();
    const counts = asRecord(asRecord(row.data).usage);
    this.#held = { ...parseUsage(counts, asText(counts.model), at), responseId: asText(row.id) || undefined };
    this.#perRequest = true;
    this.#outputs = [];
  }

  /** No other record includes the request for a summary. */
  addCompaction(counts: Json, model: string | undefined, at: Time): void {
    // Older versions give these counts shorter names.
    const { input: inputTokens, output: outputTokens, cachedInput: cacheReadTokens } = counts;
    const named = { inputTokens, outputTokens, cacheReadTokens, ...counts };
    const usage = parseUsage(named, asText(counts.model) ?? model, at);
    if (usage.input || usage.output) this.out.add({ ...usage, purpose: "background" });
  }

  release(): void {
    if (this.#held) this.out.add(this.#held);
    this.#held = undefined;
  }

  addOutput(count: number | undefined, model: string | undefined, at: Time): void {
    if (!count || this.#perRequest) return;
    const unknown = { input: null, cacheRead: null, cacheWrite: null };
    this.#outputs.push({ type: "usage", at, model: model ?? null, output: count, ...unknown, partial: true });
  }

  addShutdownTotals(data: Json, at: Time): void {
    if (this.#perRequest) return;
    // The versions that write this key keep counting after a resume. The others restart from zero.
    const cumulative = "eventsFileSizeBytes" in data;
    for (const [model, metrics] of Object.entries(asRecord(data.modelMetrics))) {
      const counts = asRecord(asRecord(metrics).usage);
      const usage = parseUsage(counts, model, at, cumulative ? this.#totals.get(model) : undefined);
      if (usage.input || usage.output || usage.cacheRead || usage.cacheWrite) this.out.add({ ...usage, summed: true });
      this.#totals.set(model, counts);
      this.#outputs = [];
    }
  }

  endRun(): void {
    this.release();
    for (const usage of this.#outputs.splice(0)) this.out.add(usage);
  }
}
