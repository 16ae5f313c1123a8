import { cleanGivenTitle } from "../../insights/title.ts";
import { type Json, text } from "../../model/json.ts";
import { shorten } from "../../model/safe-text.ts";
import type { Recorder } from "../agent.ts";
import type { Lineage } from "./lineage.ts";
import { toLeaf } from "./links.ts";
import { remember, restoreMap } from "./saved.ts";

const MAX_LENGTH = 300;
const MAX_WAITING = 16;

function titleOf(value: unknown): string | undefined {
  return shorten(text(value)?.trim() ?? "", MAX_LENGTH) || undefined;
}

/** Collects the names that a transcript gives its session. They repeat, and can be anywhere in the file. */
export class Titles {
  #custom: string | undefined;
  #generated: string | undefined;
  #summary: string | undefined;
  #task: string | undefined;
  /** The id of the last row that produced an event. */
  #lastRow: string | undefined;
  /** Summaries keyed by their last row, which may come later or be in another file. */
  readonly #waiting: Map<string, string>;

  constructor(saved: Json) {
    this.#custom = text(saved.custom);
    this.#generated = text(saved.generated);
    this.#summary = text(saved.summary);
    this.#task = text(saved.task);
    this.#lastRow = text(saved.lastRow);
    this.#waiting = restoreMap(saved.waiting, text);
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

  best(sideTitle: string | undefined): string | undefined {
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

  follow(row: Json): void {
    this.#lastRow = text(row.uuid);
  }

  /** The session may have been closed and summarized between two turns. */
  pause(out: Recorder): void {
    if (this.leaf) out.link({ kind: "leaf", value: this.leaf });
  }

  addTask(task: string): void {
    this.#task ??= titleOf(task);
  }

  add(row: Json, lineage: Lineage, out: Recorder): void {
    if (row.type === "custom-title") this.#custom = titleOf(row.customTitle) ?? this.#custom;
    else if (row.type === "ai-title") this.#generated = cleanGivenTitle(text(row.aiTitle)) ?? this.#generated;
    else if (row.type === "summary") this.#addSummary(row, lineage, out);
    else if (this.#waiting.size > 0) this.#summary = this.#waiting.get(text(row.uuid) ?? "") ?? this.#summary;
  }

  #addSummary(row: Json, lineage: Lineage, out: Recorder): void {
    const [summary, leaf] = [cleanGivenTitle(text(row.summary)), text(row.leafUuid)];
    if (!summary || !leaf) return;
    out.link({ kind: "summary", value: toLeaf(leaf), label: summary });
    if (this.#custom || this.#generated) return;
    if (lineage.has(leaf)) this.#summary = summary;
    else remember(this.#waiting, leaf, summary, MAX_WAITING);
  }
}
