/** Asks the embedding server about the query in the list once typing pauses, and keeps the answer. */
import { setTimeout as sleep } from "node:timers/promises";
import type { History } from "../../search/history.ts";
import { computeSemanticScores, type SemanticScores, toSemanticQuery } from "../../search/semantic.ts";

const TYPING_PAUSE_MS = 250;

type SemanticRequest = {
  query: string;
  stop: AbortController;
  answer: SemanticScores | "awaited";
  underWay: boolean;
  outdated: boolean;
};

export class SemanticLookup {
  readonly #history: History;
  readonly #onAnswer: () => void;
  #asked: SemanticRequest | null = null;

  constructor(history: History, onAnswer: () => void) {
    this.#history = history;
    this.#onAnswer = onAnswer;
  }

  /** Returns the scores known so far, or null if the query is not searched by meaning. */
  getScores(typed: string): SemanticScores | "awaited" | null {
    const query = typed.trim();
    if (!this.#history.context.settings.semantic) return null;
    if (this.#asked?.query !== query) {
      this.close();
      if (toSemanticQuery(query) !== null) void this.#request(query, "awaited");
    }
    return this.#asked?.answer ?? null;
  }

  /** Repeats a request whose answer was incomplete, since there may be more vectors now. */
  refresh(): void {
    const asked = this.#asked;
    // A running request is allowed to finish, or a busy agent could restart it forever.
    if (asked?.underWay) asked.outdated = true;
    else if (asked && asked.answer !== "awaited" && asked.answer.note) void this.#request(asked.query, asked.answer);
  }

  close(): void {
    this.#asked?.stop.abort();
    this.#asked = null;
  }

  async #request(query: string, earlier: SemanticRequest["answer"]): Promise<void> {
    this.close();
    const asked: SemanticRequest = {
      query,
      stop: new AbortController(),
      answer: earlier,
      underWay: true,
      outdated: false,
    };
    const { signal } = asked.stop;
    this.#asked = asked;
    await sleep(TYPING_PAUSE_MS);
    const fresh = signal.aborted ? null : await computeSemanticScores(query, this.#history, signal);
    if (!fresh || signal.aborted) return;
    // The rows on screen keep their places, and new ones follow.
    const old = earlier === "awaited" ? [] : earlier.near;
    const known = new Set(old.map(({ key }) => key));
    asked.answer = { ...fresh, near: [...old, ...fresh.near.filter(({ key }) => !known.has(key))] };
    asked.underWay = false;
    this.#onAnswer();
    if (asked.outdated) this.refresh();
  }
}
