import { type Entry, type Event, isTurnPrompt } from "../../model/event.ts";
import type { Json } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";

/** An entry, with the index of the row at which the reader reported it. That can be after the row that holds it. */
type PlacedEntry = Readonly<{ entry: Entry; row: number }>;

/** Finds a turn among a transcript's rows by running the agent's reader, so that both count prompts in the same way. */
export class TurnRows implements Recorder {
  next = 0;
  /** All rows up to the one that reports the next prompt. */
  readonly rows: Json[] = [];
  /** The turn's entries, from its prompt. It is empty if the transcript has no such turn. */
  readonly entries: PlacedEntry[] = [];
  nextPrompt: PlacedEntry | undefined;
  #promptsLeft: number;

  /** `number` counts from 1. */
  constructor(number: number) {
    this.#promptsLeft = number;
  }

  /** Must be called before the reader gets the row. */
  addRow(row: Json): void {
    if (!this.nextPrompt) this.rows.push(row);
  }

  add(entry: Event): void {
    if (entry.type === "usage") return;
    this.next += 1;
    if (isTurnPrompt(entry)) this.#promptsLeft -= 1;
    const placed = { entry, row: this.rows.length - 1 };
    if (this.#promptsLeft === 0) this.entries.push(placed);
    else if (this.#promptsLeft < 0) this.nextPrompt ??= placed;
  }

  facts(): void {}
  folder(): void {}
  link(): void {}
  inherit(): void {}
  rewind(): void {}
  needs(): void {}
  skip(): void {}
  unfinished(): void {}
}
