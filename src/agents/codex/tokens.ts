import type { Time, Usage } from "../../model/event.ts";
import { isRecord, type Json, number, record, text } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";

/** Other providers number their responses, or draw from a range small enough to repeat. */
const UNIQUE_ID = /^resp_[\da-f]{24,}$/;
const UNKNOWN = "unknown";

type Spent = Readonly<{ counts: Json; at: Time; model?: string; id?: string; tier?: string; searches?: number }>;

function signatureOf(counts: Json): string {
  return `${number(counts.input_tokens)} ${number(counts.cached_input_tokens)} ${number(counts.output_tokens)}`;
}

/** Codex counts cached tokens within the input. */
function usageOf({ counts, at, model, id, tier, searches }: Spent): Usage {
  const input = number(counts.input_tokens);
  const cacheRead = number(counts.cached_input_tokens) ?? null;
  const cacheWrite = number(counts.cache_write_input_tokens) ?? null;
  return {
    type: "usage",
    at,
    responseId: id && UNIQUE_ID.test(id) ? id : undefined,
    model: model ?? null,
    input: input === undefined ? null : Math.max(0, input - (cacheRead ?? 0) - (cacheWrite ?? 0)),
    output: number(counts.output_tokens) ?? null,
    cacheRead,
    cacheWrite,
    tier,
    webSearches: searches || undefined,
  };
}

/**
 * Counts each response once. A `token_count` is often repeated, and its running total can restart or include a
 * parent's, so the total is used only to detect repeats. Newer files also have a record for each response.
 */
export class Tokens {
  #total: string | undefined;
  /** The last record, which a `token_count` is going to repeat. */
  #recorded: string | undefined;
  /** The model has produced output that is not counted yet. */
  #responded: boolean;
  /** Usage that was stored before its response's events, and is buffered until they arrive. */
  #early: Spent | undefined;
  #tier: string | undefined;
  /** The web searches that are not yet counted. */
  #searches: number;

  constructor(
    private readonly out: Recorder,
    saved: Json,
  ) {
    this.#total = text(saved.total);
    this.#recorded = text(saved.recorded);
    this.#responded = saved.responded === true;
    this.#tier = text(saved.tier);
    this.#searches = number(saved.searches) ?? 0;
    const { counts, at, model, id, tier } = record(saved.early);
    if (isRecord(counts))
      this.#early = { counts, at: number(at) ?? null, model: text(model), id: text(id), tier: text(tier) };
  }

  save(): Json {
    return {
      total: this.#total,
      recorded: this.#recorded,
      responded: this.#responded,
      early: this.#early,
      tier: this.#tier,
      searches: this.#searches,
    };
  }

  responded(item: Json, inherited: boolean): void {
    this.#responded = true;
    // Opening a page and finding text in it use the same tool, but are free.
    if (item.type === "web_search_call" && (record(item.action).type ?? "search") === "search" && !inherited)
      this.#searches += 1;
  }

  useTier(tier: unknown): void {
    this.#tier = tier === "default" || tier === "auto" ? undefined : text(tier) || undefined;
  }

  /** After a fork or a rewind the total continues from an earlier point. */
  loseTrack(): void {
    this.#total = UNKNOWN;
    this.#responded = false;
  }

  record(payload: Json, at: Time, model: string | undefined, early: boolean): void {
    const counts = record(payload.usage);
    this.#recorded = signatureOf(counts);
    this.#spend({ counts, at, model: text(payload.model) ?? model, id: text(payload.response_id) }, early);
  }

  count(info: Json, at: Time, model: string | undefined, inherited: boolean): void {
    if (!isRecord(info.total_token_usage)) return;
    const total = signatureOf(info.total_token_usage);
    const repeated = total === this.#total || (this.#total === UNKNOWN && !this.#responded);
    this.#total = total;
    if (repeated || inherited) return;
    const counts = record(info.last_token_usage);
    if (signatureOf(counts) !== this.#recorded) this.#spend({ counts, at, model }, !this.#responded);
    this.#recorded = undefined;
  }

  release(): void {
    if (!this.#early) return;
    this.out.add(usageOf({ ...this.#early, searches: this.#searches }));
    this.#searches = 0;
    this.#early = undefined;
    this.#responded = false;
  }

  #spend(spent: Spent, early: boolean): void {
    // A compaction is followed by a count that has only a total: the size of the new context.
    if (!number(spent.counts.input_tokens) && !number(spent.counts.output_tokens)) return;
    this.release();
    this.#early = { ...spent, tier: this.#tier };
    if (!early) this.release();
  }
}
