/** Parses the token counts and costs of both formats. */
import type { Time, Usage } from "../../model/event.ts";
import { asNumber, asRecord, asText, asTime, type Json, parseJson } from "../../model/json.ts";

type Counts = Readonly<Record<"input" | "output" | "cacheRead" | "cacheWrite" | "cost", unknown>>;

/** The input count includes cache reads unless it is smaller than them, since some providers exclude them. */
export function parseClineUsage(counts: Counts, model: string | undefined, at: Time): Usage {
  const input = asNumber(counts.input) ?? null;
  const cacheRead = asNumber(counts.cacheRead) ?? null;
  return {
    type: "usage",
    at,
    model: model ?? null,
    input: input !== null && cacheRead !== null && cacheRead > 0 && cacheRead <= input ? input - cacheRead : input,
    output: asNumber(counts.output) ?? null,
    cacheRead,
    cacheWrite: asNumber(counts.cacheWrite) ?? null,
    // Zero is also what it writes for a model whose price it does not know.
    costUsd: asNumber(counts.cost) || undefined,
  };
}

/** Sums of requests that have no item of their own: those that restoring a checkpoint removed, and those of subagents. */
const TOTALS = new Set<unknown>(["deleted_api_reqs", "api_req_deleted", "subagent_usage"]);

/** Earlier versions excluded cache writes from the input. An input count that is smaller than the writes reveals this. */
function subtractWrites(usage: Usage): Usage {
  const { input, cacheWrite } = usage;
  return input !== null && cacheWrite !== null && cacheWrite <= input ? { ...usage, input: input - cacheWrite } : usage;
}

export function findUsage(item: Json, model: string | undefined, inputIncludesWrites = false): Usage | undefined {
  const at = asTime(item.ts);
  // A summary of the context records its price, but no tokens.
  const price = asNumber(asRecord(item.contextCondense).cost);
  if (price)
    return parseClineUsage({ input: null, output: null, cacheRead: null, cacheWrite: null, cost: price }, model, at);
  const isTotal = TOTALS.has(item.say);
  if (!isTotal && item.say !== "api_req_started") return undefined;
  const {
    tokensIn: input,
    tokensOut: output,
    cacheReads,
    cacheWrites,
    cost,
  } = asRecord(parseJson(asText(item.text) ?? ""));
  if (input === undefined) return undefined;
  const counts = { input, output, cacheRead: cacheReads, cacheWrite: cacheWrites, cost };
  const usage = parseClineUsage(counts, asText(asRecord(item.modelInfo).modelId) ?? model, at);
  return { ...(inputIncludesWrites ? subtractWrites(usage) : usage), ...(isTotal && { summed: true }) };
}
