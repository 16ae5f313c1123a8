/** Parses the token counts and costs of both formats. */
import type { Time, Usage } from "../../model/event.ts";
import { asNumber, asRecord, asText, asTime, type Json, parseJson } from "../../model/json.ts";
import { createUsage } from "../shared/events.ts";

/** Some providers and versions exclude cached tokens from the input. An input count smaller than them reveals this. */
function subtractFromInput(usage: Usage, part: "cacheRead" | "cacheWrite"): Usage {
  const [input, cached] = [usage.input, usage[part] ?? 0];
  return input !== null && cached > 0 && cached <= input ? { ...usage, input: input - cached } : usage;
}

function parseUsage(at: Time, model: string | undefined, counts: readonly unknown[], cost: unknown): Usage {
  // Zero is also what Cline writes for a model whose price it does not know.
  return { ...subtractFromInput(createUsage(at, model, counts), "cacheRead"), costUsd: asNumber(cost) || undefined };
}

export function parseMetrics(metrics: Json, model: string | undefined, at: Time): Usage {
  const counts = [metrics.inputTokens, metrics.outputTokens, metrics.cacheReadTokens, metrics.cacheWriteTokens];
  return parseUsage(at, model, counts, metrics.cost ?? metrics.totalCost);
}

/** The text of many items of the timeline is JSON. */
export const parseDetails = (item: Json) => asRecord(parseJson(asText(item.text) ?? ""));

/** Sums of requests that have no item of their own: those that restoring a checkpoint removed, and those of subagents. */
const TOTALS = new Set<unknown>(["deleted_api_reqs", "api_req_deleted", "subagent_usage"]);

export function findUsage(item: Json, model: string | undefined, inputIncludesWrites = false): Usage | undefined {
  const at = asTime(item.ts);
  // A summary of the context records its price, but no tokens.
  const price = asNumber(asRecord(item.contextCondense).cost);
  if (price) return parseUsage(at, model, [], price);
  const isTotal = TOTALS.has(item.say);
  if (!isTotal && item.say !== "api_req_started") return undefined;
  const { tokensIn, tokensOut, cacheReads, cacheWrites, cost } = parseDetails(item);
  if (tokensIn === undefined) return undefined;
  const counts = [tokensIn, tokensOut, cacheReads, cacheWrites];
  const usage = parseUsage(at, asText(asRecord(item.modelInfo).modelId) ?? model, counts, cost);
  return {
    ...(inputIncludesWrites ? subtractFromInput(usage, "cacheWrite") : usage),
    ...(isTotal && { summed: true }),
  };
}
