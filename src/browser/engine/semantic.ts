/** Asks the embedding server about the query in the list once typing pauses, and keeps the answer. */
import { setTimeout as sleep } from "node:timers/promises";
import type { History } from "../../search/history.ts";
import { computeSemanticScores, type SemanticScores, toSemanticQuery } from "../../search/semantic.ts";

const TYPING_PAUSE_MS = 250;

type SemanticRequest = {
  query: string;
  stop: AbortController;
  answer: SemanticScores | "awaited";
  running: boolean;
  outdated: boolean;
};

export class SemanticLookup {
  readonly #history: History;
  readonly #onAnswer: () => void;
  #current: SemanticRequest | null = null;

  constructor(history: History, onAnswer: () => void) {
    this.#history = history;
    this.#onAnswer = onAnswer;
  }

  /** Returns the scores known so far, or null if the query is not searched by meaning. */
  getScores(typed: string): SemanticScores | "awaited" | null {
    const query = typed.trim();
    if (!this.#history.context.settings.semantic) return null;
    if (this.#current?.query !== query) {
      this.close();
      if (toSemanticQuery(query) !== null) void this.#request(query, "awaited");
    }
    return this.#current?.answer ?? null;
  }

  /** Repeats a request whose answer was incomplete, since there may be more vectors now. */
  refresh(): void {
    const current = this.#current;
    // A running request is allowed to finish, or a busy agent could restart it forever.
    if (current?.running) current.outdated = true;
    else if (current && current.answer !== "awaited" && current.answer.note)
      void this.#request(current.query, current.answer);
  }

  close(): void {
    this.#current?.stop.abort();
    this.#current = null;
  }

  async #request(query: string, earlier: SemanticRequest["answer"]): Promise<void> {
    this.close();
    const stop = new AbortController();
    const { signal } = stop;
    const current: SemanticRequest = { query, stop, answer: earlier, running: true, outdated: false };
    this.#current = current;
    await sleep(TYPING_PAUSE_MS);
    const fresh = signal.aborted ? null : await computeSemanticScores(query, this.#history, signal);
    if (!fresh || signal.aborted) return;
    // The rows on screen keep their places, and new ones follow.
    const old = earlier === "awaited" ? [] : earlier.near;
    const known = new Set(old.map(({ key }) => key));
    current.answer = { ...fresh, near: [...old, ...fresh.near.filter(({ key }) => !known.has(key))] };
    current.running = false;
    this.#onAnswer();
    if (current.outdated) this.refresh();
  }
}
