/**
 * A chat file is a log of operations. Replaying them all would give what the model still sees, not what happened,
 * so removals and patches are ignored.
 */
import { isRecord, type Json, record, records, text, time } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";
import { readDocument } from "../shared/documents.ts";
import { readRecords } from "../shared/lines.ts";
import { partsOf, partsText } from "../shared/parts.ts";

/** `copy` marks a turn that compression wrote again under a new id. */
export type Message = { row: Json; order: number; copy: boolean; rewound: boolean };

const userText = (row: Json) => (row.type === "user" ? partsText(partsOf(row.content)) : "");

export function isSnapshot(row: Json): boolean {
  return /^\s*<state_snapshot>/.test(userText(row));
}

export class Chat {
  header: Json = {};
  summary: string | undefined;
  readonly #messages = new Map<string | symbol, Message>();
  /** The messages that no rewind has dropped. */
  readonly #kept: Message[] = [];
  #compressing = false;
  #answered = false;
  #clock = 0;

  /** `paths` are ordered newest format first. A damaged old copy is skipped. */
  constructor(paths: readonly string[], out: Recorder) {
    const documents = paths.filter((path) => path.endsWith(".json")).reverse();
    for (const path of documents) {
      try {
        this.#document(readDocument(path), out);
      } catch (error) {
        if (paths.length === 1) throw error;
        out.skip();
      }
    }
    for (const path of paths.filter((path) => !documents.includes(path))) {
      this.#compressing = false;
      readRecords(path, out, (row) => this.#operation(row));
    }
  }

  /** Files of one session can overlap in time. */
  messages(byTime: boolean): Message[] {
    const messages = [...this.#messages.values()].filter(({ copy }) => !copy);
    return byTime ? messages.sort((a, b) => a.order - b.order) : messages;
  }

  #document(document: unknown, out: Recorder): void {
    if (!isRecord(document) || !Array.isArray(document.messages)) throw new Error("not a chat: it has no messages");
    this.#describe(document);
    for (const row of document.messages) {
      if (isRecord(row)) this.#keep(row, false);
      else out.skip();
    }
  }

  #describe({ sessionId, projectHash, kind, summary }: Json): void {
    if (text(sessionId)) this.header = { sessionId, projectHash, kind };
    this.summary = text(summary) ?? this.summary;
  }

  #operation(row: Json): void {
    if (row.$rewindTo !== undefined) this.#rewind(text(row.$rewindTo) ?? "");
    else if (row.$patch) this.#compressing = false;
    else if (row.$set) this.#set(record(row.$set));
    else if (row.type === undefined) this.#describe(row);
    else {
      // Copies have no model, so a response with one ends an interrupted compression.
      if (row.model) this.#compressing = false;
      this.#keep(row, this.#compressing);
      this.#compressing ||= isSnapshot(row) && this.#kept.at(-1)?.row === row;
    }
  }

  /** A full list repeats earlier lines with less detail, unless the log begins with it. */
  #set({ summary, messages }: Json): void {
    this.summary = text(summary) ?? this.summary;
    const rows = records(messages);
    if (rows.length === 0) return;
    const repeats = this.#answered || rows.some(isSnapshot);
    for (const row of rows) if (!this.#messages.has(text(row.id) ?? "")) this.#keep(row, repeats && !isSnapshot(row));
    this.#compressing = false;
  }

  #keep(row: Json, copy: boolean): void {
    const id = text(row.id) || Symbol();
    const earlier = this.#messages.get(id);
    this.#answered ||= row.type === "gemini";
    if (earlier) {
      earlier.row = { ...earlier.row, ...row, timestamp: earlier.row.timestamp };
      return;
    }
    this.#clock = time(row.timestamp) ?? this.#clock;
    const message = { row: copy && !userText(row) ? {} : row, order: this.#clock, copy, rewound: false };
    this.#messages.set(id, message);
    this.#kept.push(message);
  }

  #rewind(id: string): void {
    const target = this.#messages.get(id);
    if (!target || target.rewound) return;
    const dropped = this.#kept.splice(this.#kept.lastIndexOf(target));
    for (const message of dropped) message.rewound = true;
    // The originals of a later compression's copies are among those dropped, or are copied here too.
    const next = dropped.findIndex(({ copy }) => !copy);
    for (const { row } of dropped.slice(0, next < 0 ? undefined : next).reverse()) this.#dropOriginal(userText(row));
  }

  /** Copies are not shown, so a rewind to one must reach the turn that it repeats. */
  #dropOriginal(said: string): void {
    const from = said ? this.#kept.findLastIndex(({ row, copy }) => !copy && userText(row) === said) : -1;
    if (from < 0) return;
    for (const message of this.#kept.splice(from)) {
      if (message.copy || isSnapshot(message.row)) this.#kept.push(message);
      else message.rewound = true;
    }
  }
}
