import type { Time, Usage } from "../../model/event.ts";
import { asNumber, asRecord, asText, isRecord, type Json } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";

/** Other providers number their responses, or draw from a range small enough to repeat. */
const UNIQUE_ID = /^resp_[\da-f]{24,}$/;
const UNKNOWN = "unknown";

type ResponseTokens = Readonly<{ counts: Json; at: Time; model?: string; id?: string; tier?: string }>;

function toCountsKey(counts: Json): string {
  return `${asNumber(counts.input_tokens)} ${asNumber(counts.cached_input_tokens)} ${asNumber(counts.output_tokens)}`;
}

/** Codex counts cached tokens within the input. */
function parseUsage({ counts, at, model, id, tier }: ResponseTokens, searches: number): Usage {
  const input = asNumber(counts.input_tokens);
  const cacheRead = asNumber(counts.cached_input_tokens) ?? null;
  const cacheWrite = asNumber(counts.cache_write_input_tokens) ?? null;
  return {
    type: "usage",
    at,
    responseId: id && UNIQUE_ID.test(id) ? id : undefined,
    model: model ?? null,
    input: input === undefined ? null : Math.max(0, input - (cacheRead ?? 0) - (cacheWrite ?? 0)),
    output: asNumber(counts.output_tokens) ?? null,
    cacheRead,
    cacheWrite,
    tier,
    webSearches: searches || undefined,
  };
}

function restoreResponse({ counts, at, model, id, tier }: Json): ResponseTokens | undefined {
  if (!isRecord(counts)) return undefined;
  return { counts, at: asNumber(at) ?? null, model: asText(model), id: asText(id), tier: asText(tier) };
}

const restoreState = (saved: Json) => ({
  total: asText(saved.total),
  /** The last record, which a `token_count` is going to repeat. */
  recorded: asText(saved.recorded),
  /** The model has produced output that is not counted yet. */
  responded: saved.responded === true,
  /** Usage that was stored before its response's events, and is buffered until they arrive. */
  early: restoreResponse(asRecord(saved.early)),
  tier: asText(saved.tier),
  /** The web searches that are not yet counted. */
  searches: asNumber(saved.searches) ?? 0,
});

/**
 * Counts each response once. A `token_count` is often repeated, and its running total can restart or include a
 * parent's, so the total is used only to detect repeats. Newer files also have a record for each response.
 */
export class TokenTracker {
  readonly #state: ReturnType<typeof restoreState>;

  constructor(
    private readonly out: Recorder,
    saved: Json,
  ) {
    this.#state = restoreState(saved);
  }

  save(): Json {
    return this.#state;
  }

  markResponded(item: Json, inherited: boolean): void {
    this.#state.responded = true;
    // Opening a page and finding text in it use the same tool, but are free.
    if (item.type === "web_search_call" && (asRecord(item.action).type ?? "search") === "search" && !inherited)
      this.#state.searches += 1;
  }

  useTier(tier: unknown): void {
    this.#state.tier = tier === "default" || tier === "auto" ? undefined : asText(tier) || undefined;
  }

  /** After a fork or a rewind the total continues from an earlier point. */
  resetTotal(): void {
    this.#state.total = UNKNOWN;
    this.#state.responded = false;
  }

  record(payload: Json, at: Time, model: string | undefined, early: boolean): void {
    const counts = asRecord(payload.usage);
    this.#state.recorded = toCountsKey(counts);
    this.#addResponse({ counts, at, model: asText(payload.model) ?? model, id: asText(payload.response_id) }, early);
  }

  addTokenCount(info: Json, at: Time, model: string | undefined, inherited: boolean): void {
    if (!isRecord(info.total_token_usage)) return;
    const total = toCountsKey(info.total_token_usage);
    const repeated = total === this.#state.total || (this.#state.total === UNKNOWN && !this.#state.responded);
    this.#state.total = total;
    if (repeated || inherited) return;
    const counts = asRecord(info.last_token_usage);
    if (toCountsKey(counts) !== this.#state.recorded) this.#addResponse({ counts, at, model }, !this.#state.responded);
    this.#state.recorded = undefined;
  }

  release(): void {
    if (!this.#state.early) return;
    this.out.add(parseUsage(this.#state.early, this.#state.searches));
    this.#state.searches = 0;
    this.#state.early = undefined;
    this.#state.responded = false;
  }

  #addResponse(spent: ResponseTokens, early: boolean): void {
    // A compaction is followed by a count that has only a total: the size of the new context.
    if (!asNumber(spent.counts.input_tokens) && !asNumber(spent.counts.output_tokens)) return;
    this.release();
    this.#state.early = { ...spent, tier: this.#state.tier };
    if (!early) this.release();
  }
}
