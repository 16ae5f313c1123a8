import { cleanGivenTitle } from "../../insights/title.ts";
import { asText, type Json } from "../../model/json.ts";
import { shorten } from "../../model/safe-text.ts";
import type { Recorder } from "../agent.ts";
import { restoreMap, setBounded } from "./bookmark-maps.ts";
import type { Lineage } from "./lineage.ts";
import { toLeaf } from "./links.ts";

const MAX_LENGTH = 300;
const MAX_WAITING = 16;

const restoreState = (saved: Json) => ({
  custom: asText(saved.custom),
  generated: asText(saved.generated),
  summary: asText(saved.summary),
  task: asText(saved.task),
  /** The id of the last row that produced an event. */
  lastRow: asText(saved.lastRow),
});

const parseTitle = (value: unknown) => shorten(asText(value)?.trim() ?? "", MAX_LENGTH) || undefined;

/** Collects the names that a transcript gives its session. They repeat, and can be anywhere in the file. */
export class TitleTracker {
  readonly #state: ReturnType<typeof restoreState>;
  /** Summaries keyed by their last row, which may come later or be in another file. */
  readonly #waiting: Map<string, string>;

  constructor(saved: Json) {
    this.#state = restoreState(saved);
    this.#waiting = restoreMap(saved.waiting, asText);
  }

  save(): Json {
    return { ...this.#state, waiting: [...this.#waiting] };
  }

  pickBest(sideTitle: string | undefined): string | undefined {
    return this.#state.custom ?? sideTitle ?? this.#state.generated ?? this.#state.summary ?? this.#state.task;
  }

  /** The task that a subagent's transcript opens with. */
  get task(): string | undefined {
    return this.#state.task;
  }

  /** The key by which a summary in another file would refer to the end of this conversation. */
  get leaf(): string | undefined {
    return this.#state.lastRow && toLeaf(this.#state.lastRow);
  }

  trackLastRow(row: Json): void {
    this.#state.lastRow = asText(row.uuid);
  }

  addTask(task: string): void {
    this.#state.task ??= parseTitle(task);
  }

  add(row: Json, lineage: Lineage, out: Recorder): void {
    if (row.type === "custom-title") this.#state.custom = parseTitle(row.customTitle) ?? this.#state.custom;
    else if (row.type === "ai-title")
      this.#state.generated = cleanGivenTitle(asText(row.aiTitle)) ?? this.#state.generated;
    else if (row.type === "summary") this.#addSummary(row, lineage, out);
    else if (this.#waiting.size > 0)
      this.#state.summary = this.#waiting.get(asText(row.uuid) ?? "") ?? this.#state.summary;
  }

  #addSummary(row: Json, lineage: Lineage, out: Recorder): void {
    const [summary, leaf] = [cleanGivenTitle(asText(row.summary)), asText(row.leafUuid)];
    if (!summary || !leaf) return;
    out.link({ kind: "summary", value: toLeaf(leaf), label: summary });
    if (this.#state.custom || this.#state.generated) return;
    if (lineage.has(leaf)) this.#state.summary = summary;
    else setBounded(this.#waiting, leaf, summary, MAX_WAITING);
  }
}
