/** Traces the `why:` filters of the list's query once typing pauses, and again when the index has changed. */
import { setTimeout as sleep } from "node:timers/promises";
import { describeError } from "../../model/user-error.ts";
import type { History } from "../../search/history.ts";
import { listFilterValues, type Query } from "../../search/query.ts";

const TYPING_PAUSE_MS = 100;
/** A busy agent changes the index all the time, and each trace runs git several times. */
const REPEAT_PAUSE_MS = 3000;

/** `explanation` says why the targets have no sessions. */
type TraceOutcome = "awaited" | "traced" | Readonly<{ explanation: string }>;
type TraceRequest = { key: string; stop: AbortController; outcome: TraceOutcome; version: number | "running" };

export class TraceLookup {
  readonly #history: History;
  readonly #onOutcome: () => void;
  #current: TraceRequest | null = null;
  #wasIndexed = false;

  constructor(history: History, onOutcome: () => void) {
    this.#history = history;
    this.#onOutcome = onOutcome;
  }

  /** An outcome from before the history was first `indexed` is not used afterwards. */
  getOutcome(query: Query, indexed: boolean): TraceOutcome {
    const targets = listFilterValues(query, "why");
    this.#wasIndexed ||= indexed;
    const key = JSON.stringify([targets, this.#wasIndexed]);
    if (this.#current?.key !== key) this.close();
    if (targets.length === 0) return "traced";
    this.#current ??= { key, stop: new AbortController(), outcome: "awaited", version: -1 };
    const { version, outcome } = this.#current;
    if (version !== "running" && version !== this.#history.index.version) void this.#trace(this.#current, targets);
    // A query that negates the filter, or has an alternative to it, can match without it. So can a session that is
    // not indexed yet.
    const isRequired = query.clauses.some((terms) =>
      terms.every((term) => term.type === "filter" && term.key === "why" && !term.negated),
    );
    return (isRequired && this.#wasIndexed) || outcome === "awaited" ? outcome : "traced";
  }

  close(): void {
    this.#current?.stop.abort();
    this.#current = null;
  }

  async #trace(request: TraceRequest, targets: readonly string[]): Promise<void> {
    const { signal } = request.stop;
    request.version = "running";
    await sleep(request.outcome === "awaited" ? TYPING_PAUSE_MS : REPEAT_PAUSE_MS, null, { ref: false });
    if (signal.aborted) return;
    const { version } = this.#history.index;
    const { traceFilter } = await import("../../features/why/filter.ts");
    const explanations: (string | null)[] = [];
    for (const target of targets)
      explanations.push(await traceFilter(target, this.#history, signal).catch(describeError));
    if (signal.aborted) return;
    request.version = version;
    request.outcome = explanations.includes(null) ? "traced" : { explanation: explanations.join(" ") };
    this.#onOutcome();
  }
}
