import type { Time, Usage } from "../../model/event.ts";
import { isRecord, type Json, record } from "../../model/json.ts";
import { usageOf } from "../shared/blocks.ts";
import { remember, restoreMap } from "./saved.ts";

const MAX_OPEN_RESPONSES = 4;
const TOKEN_FIELDS = ["input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"];

/** Turns rows into the tokens that they used. */
export class UsageReader {
  /** The fullest usage of each of the latest responses. */
  readonly #usages: Map<string, Json>;

  constructor(saved: unknown) {
    this.#usages = restoreMap(saved, record);
  }

  save(): unknown {
    const counts = (usage: Json) => Object.fromEntries(TOKEN_FIELDS.map((field) => [field, usage[field]]));
    return [...this.#usages].map(([id, usage]) => [id, counts(usage)]);
  }

  /** Each block of a response is a row that repeats the usage, with the output counted so far. */
  read(row: Json, at: Time): Usage[] {
    const message = record(row.message);
    const usage = usageOf(message, at);
    if (!usage.responseId) return [usage];
    const seen = this.#usages.get(usage.responseId);
    const earlier = seen && usageOf({ id: message.id, model: message.model, usage: seen }, at);
    if (earlier && (earlier.output ?? -1) > (usage.output ?? -1)) return [earlier];
    if (isRecord(message.usage)) remember(this.#usages, usage.responseId, message.usage, MAX_OPEN_RESPONSES);
    return [usage];
  }
}
