import type { Time, Usage } from "../../model/event.ts";
import { asNumber, asRecord, asRecords, asText, asTime, type Json } from "../../model/json.ts";
import { toBlocks } from "../shared/blocks.ts";
import { restoreMap, setBounded } from "./bookmark-maps.ts";

const MAX_OPEN_RESPONSES = 4;
/** A proxy may give every reply the same id, or number them from 1. A shorter id is not assumed to be unique. */
const MIN_UNIQUE_ID_LENGTH = 16;
/** The parts of a response that its top-level counts leave out. */
const EXTRA_ITERATIONS = new Set<unknown>(["advisor_message", "compaction"]);
/** Versions before 2.1.100 often kept the output count from the start of the stream. */
const UNDERCOUNTING_VERSION = /^(?:[01]\.|2\.0\.|2\.1\.\d\d?(?!\d))/;

/** What is known of a response whose rows may not all have been read. */
type OpenResponse = Readonly<{
  /** The id that its usage is recorded under. */
  key: string;
  requestId?: string;
  /** The usage with the highest output count so far, in the API's format. */
  counts: Json;
  /** The number of characters in its blocks. */
  length: number;
  /** What has come since its last row. */
  followedBy?: "result" | "prompt";
}>;

function restoreResponse(saved: unknown): OpenResponse | undefined {
  const { key, requestId, counts, length, followedBy } = asRecord(saved);
  if (typeof key !== "string") return undefined;
  return {
    key,
    requestId: asText(requestId),
    counts: asRecord(counts),
    length: asNumber(length) ?? 0,
    followedBy: followedBy === "result" || followedBy === "prompt" ? followedBy : undefined,
  };
}

function parseCounts(counts: Json, model: unknown, at: Time): Usage {
  return {
    type: "usage",
    at,
    model: asText(model) ?? null,
    input: asNumber(counts.input_tokens) ?? null,
    output: asNumber(counts.output_tokens) ?? null,
    cacheRead: asNumber(counts.cache_read_input_tokens) ?? null,
    cacheWrite: asNumber(counts.cache_creation_input_tokens) ?? null,
    cacheWriteHour: asNumber(asRecord(counts.cache_creation).ephemeral_1h_input_tokens) || undefined,
    webSearches: asNumber(asRecord(counts.server_tool_use).web_search_requests) || undefined,
  };
}

function findTier({ speed, service_tier, inference_geo }: Json, { id, model }: Json): string | undefined {
  if (speed === "fast") return "fast";
  if (service_tier === "priority" || service_tier === "batch") return service_tier;
  if (inference_geo === "us") return "US-only";
  // Bedrock's regional endpoints cost more, and only its own names for a model tell which endpoint was used.
  return asText(id)?.startsWith("msg_bdrk_") && !asText(model)?.includes("anthropic.") ? "Bedrock" : undefined;
}

function measureBlocks(blocks: readonly Json[]): number {
  const texts = blocks.flatMap(({ text, thinking, input }) => [text, thinking, ...Object.values(asRecord(input))]);
  return texts.reduce<number>((sum, value) => sum + (asText(value)?.length ?? 0), 0);
}

function countSent(counts: Json): number {
  const kinds = [counts.input_tokens, counts.cache_read_input_tokens, counts.cache_creation_input_tokens];
  return kinds.reduce<number>((sum, count) => sum + (asNumber(count) ?? 0), 0);
}

/** Whether a new response reuses an earlier id. Results of parallel calls can come between one response's rows. */
function reusesId(id: string, earlier: OpenResponse, requestId: string | undefined, counts: Json): boolean {
  if (requestId && earlier.requestId && requestId !== earlier.requestId) return true;
  if (!earlier.followedBy) return false;
  const [before, now] = [countSent(earlier.counts), countSent(counts)];
  if (earlier.followedBy === "prompt") return before !== now || id.length < MIN_UNIQUE_ID_LENGTH;
  // A server-side tool increases the input in the middle of a response, but keeps the request id.
  return before > 0 && now > 0 && before !== now && !(requestId && earlier.key === id);
}

function isUndercounted(row: Json, output: number | null, length: number): boolean {
  if (output === null) return false;
  // No tokenizer averages anywhere near 12 characters per token.
  if (length > 12 * output + 100) return true;
  return asRecord(row.message).stop_reason === null && UNDERCOUNTING_VERSION.test(asText(row.version) ?? "");
}

/** Parses Claude Code's own running totals, which continue when the session is resumed or forked. */
function parseRunningTotals(row: Json): Usage[] {
  return Object.entries(asRecord(row.modelUsage)).map(([model, value]) => {
    const counts = asRecord(value);
    return {
      type: "usage",
      at: null,
      run: String(asNumber(row.startTime) ?? asText(row.sessionId)),
      model,
      input: asNumber(counts.inputTokens) ?? null,
      output: asNumber(counts.outputTokens) ?? null,
      cacheRead: asNumber(counts.cacheReadInputTokens) ?? null,
      cacheWrite: asNumber(counts.cacheCreationInputTokens) ?? null,
      webSearches: asNumber(counts.webSearchRequests) || undefined,
      // Claude Code prices an unknown model at the rates of its default model.
      costUsd: row.hasUnknownModelCost === true ? undefined : asNumber(counts.costUSD) || undefined,
    };
  });
}

export class UsageReader {
  /** The latest responses, by the id in their rows. */
  readonly #responses: Map<string, OpenResponse>;
  #model: string | undefined;

  constructor(saved: unknown) {
    this.#responses = restoreMap(asRecord(saved).responses, restoreResponse);
    this.#model = asText(asRecord(saved).model);
  }

  save(): Json {
    return { responses: [...this.#responses], model: this.#model };
  }

  /** Each block of a response is a row that repeats the usage, with the output counted so far. */
  read(row: Json, at: Time): Usage[] {
    const message = asRecord(row.message);
    const { key, counts, length } = this.#join(row, message);
    const usage = parseCounts(counts, message.model, at);
    const partial = isUndercounted(row, usage.output, length) || undefined;
    this.#model = usage.model ?? this.#model;
    const extras = asRecords(counts.iterations).filter(({ type }) => EXTRA_ITERATIONS.has(type));
    return [
      { ...usage, responseId: key || undefined, tier: findTier(counts, message), partial },
      ...extras.map((extra, i): Usage => {
        const responseId = key ? `${key}/${i}` : undefined;
        return { ...parseCounts(extra, extra.model ?? message.model, at), responseId, purpose: "helper" };
      }),
    ];
  }

  /** Receives every row, and returns the usage that is recorded outside the responses. */
  observe(row: Json): Usage[] {
    if (row.type === "cost-state") return parseRunningTotals(row);
    if (row.type !== "user" || row.isMeta === true) return [];
    const isResult = toBlocks(asRecord(row.message).content).some(({ type }) => type === "tool_result");
    for (const [id, response] of this.#responses) {
      const followedBy = isResult ? (response.followedBy ?? "result") : "prompt";
      if (followedBy !== response.followedBy) this.#responses.set(id, { ...response, followedBy });
    }
    return this.#parseSearches(row);
  }

  /** The WebSearch tool makes a request of its own. Its result lists the searches, but not the tokens. */
  #parseSearches(row: Json): Usage[] {
    const { query, results } = asRecord(row.toolUseResult);
    const ids = asText(query) ? asRecords(results).flatMap((search) => asText(search.tool_use_id) ?? []) : [];
    if (ids.length === 0) return [];
    const usage = parseCounts({}, this.#model, asTime(row.timestamp));
    const responseId = ids.find((id) => id.length >= MIN_UNIQUE_ID_LENGTH);
    return [{ ...usage, responseId, purpose: "background", webSearches: ids.length, partial: true }];
  }

  /** Adds a row to its response. An id that may repeat is combined with the row's `uuid`, which copies preserve. */
  #join(row: Json, message: Json): OpenResponse {
    const id = asText(message.id);
    const requestId = asText(row.requestId);
    const counts = asRecord(message.usage);
    const length = measureBlocks(toBlocks(message.content));
    if (!id) return { key: "", counts, length };
    const earlier = this.#responses.get(id);
    let response: OpenResponse;
    if (earlier && !reusesId(id, earlier, requestId, counts)) {
      const isBehind = (asNumber(earlier.counts.output_tokens) ?? -1) > (asNumber(counts.output_tokens) ?? -1);
      const highest = isBehind ? earlier.counts : counts;
      response = { key: earlier.key, requestId, counts: highest, length: earlier.length + length };
    } else {
      const isUnique = !earlier && id.length >= MIN_UNIQUE_ID_LENGTH;
      const key = isUnique ? id : `${id}:${asText(row.uuid) ?? asText(row.timestamp)}`;
      response = { key, requestId, counts, length };
    }
    setBounded(this.#responses, id, response, MAX_OPEN_RESPONSES);
    return response;
  }
}
