import { cleanGivenTitle } from "../../insights/title.ts";
import { asText, type Json } from "../../model/json.ts";
import { shorten } from "../../model/safe-text.ts";
import type { Recorder } from "../agent.ts";
import { restoreMap, setBounded } from "./bookmark-maps.ts";
import type { Lineage } from "./lineage.ts";
import { toLeaf } from "./links.ts";

const MAX_LENGTH = 300;
const MAX_WAITING = 16;

function parseTitle(value: unknown): string | undefined {
  return shorten(asText(value)?.trim() ?? "", MAX_LENGTH) || undefined;
}

/** Collects the names that a transcript gives its session. They repeat, and can be anywhere in the file. */
export class TitleTracker {
  #custom: string | undefined;
  #generated: string | undefined;
  #summary: string | undefined;
  #task: string | undefined;
  /** The id of the last row that produced an event. */
  #lastRow: string | undefined;
  /** Summaries keyed by their last row, which may come later or be in another file. */
  readonly #waiting: Map<string, string>;

  constructor(saved: Json) {
    this.#custom = asText(saved.custom);
    this.#generated = asText(saved.generated);
    this.#summary = asText(saved.summary);
    this.#task = asText(saved.task);
    this.#lastRow = asText(saved.lastRow);
    this.#waiting = restoreMap(saved.waiting, asText);
  }

  save(): Json {
    const waiting = [...this.#waiting];
    return {
      custom: this.#custom,
      generated: this.#generated,
      summary: this.#summary,
      task: this.#task,
      lastRow: this.#lastRow,
      waiting,
    };
  }

  pickBest(sideTitle: string | undefined): string | undefined {
    return this.#custom ?? sideTitle ?? this.#generated ?? this.#summary ?? this.#task;
  }

  /** The task that a subagent's transcript opens with. */
  get task(): string | undefined {
    return this.#task;
  }

  /** The key by which a summary in another file would refer to the end of this conversation. */
  get leaf(): string | undefined {
    return this.#lastRow && toLeaf(this.#lastRow);
  }

  trackLastRow(row: Json): void {
    this.#lastRow = asText(row.uuid);
  }

  /** The session may have been closed and summarized between two turns. */
  linkLeaf(out: Recorder): void {
    if (this.leaf) out.link({ kind: "leaf", value: this.leaf });
  }

  addTask(task: string): void {
    this.#task ??= parseTitle(task);
  }

  add(row: Json, lineage: Lineage, out: Recorder): void {
    if (row.type === "custom-title") this.#custom = parseTitle(row.customTitle) ?? this.#custom;
    else if (row.type === "ai-title") this.#generated = cleanGivenTitle(asText(row.aiTitle)) ?? this.#generated;
    else if (row.type === "summary") this.#addSummary(row, lineage, out);
    else if (this.#waiting.size > 0) this.#summary = this.#waiting.get(asText(row.uuid) ?? "") ?? this.#summary;
  }

  #addSummary(row: Json, lineage: Lineage, out: Recorder): void {
    const [summary, leaf] = [cleanGivenTitle(asText(row.summary)), asText(row.leafUuid)];
    if (!summary || !leaf) return;
    out.link({ kind: "summary", value: toLeaf(leaf), label: summary });
    if (this.#custom || this.#generated) return;
    if (lineage.has(leaf)) this.#summary = summary;
    else setBounded(this.#waiting, leaf, summary, MAX_WAITING);
  }
}
