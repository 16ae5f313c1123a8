/**
 * A chat file is a log of operations. Replaying them all would give what the model still sees, not what happened,
 * so removals and patches are ignored.
 */
import { asRecord, asRecords, asText, asTime, isRecord, type Json } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";
import { readDocument } from "../shared/documents.ts";
import { readRecords } from "../shared/lines.ts";
import { joinPartTexts, toParts } from "../shared/parts.ts";

/** `copy` marks a turn that compression wrote again under a new id. */
export type GeminiMessage = { row: Json; order: number; copy: boolean; rewound: boolean };

const getUserText = (row: Json) => (row.type === "user" ? joinPartTexts(toParts(row.content)) : "");

export const isSnapshot = (row: Json) => /^\s*<state_snapshot>/.test(getUserText(row));

export class Chat {
  header: Json = {};
  summary: string | undefined;
  readonly #messages = new Map<string | symbol, GeminiMessage>();
  /** The messages that no rewind has dropped. */
  readonly #kept: GeminiMessage[] = [];
  #compressing = false;
  #answered = false;
  #clock = 0;

  /** `paths` are ordered newest format first. A damaged old copy is skipped. */
  constructor(paths: readonly string[], out: Recorder) {
    const documents = paths.filter((path) => path.endsWith(".json")).reverse();
    for (const path of documents) {
      try {
        this.#readDocument(readDocument(path), out);
      } catch (error) {
        if (paths.length === 1) throw error;
        out.skip();
      }
    }
    for (const path of paths.filter((path) => !documents.includes(path))) {
      this.#compressing = false;
      readRecords(path, out, (row) => this.#applyOperation(row));
    }
  }

  /** Files of one session can overlap in time. */
  listMessages(byTime: boolean): GeminiMessage[] {
    const messages = [...this.#messages.values()].filter(({ copy }) => !copy);
    return byTime ? messages.sort((a, b) => a.order - b.order) : messages;
  }

  #readDocument(document: unknown, out: Recorder): void {
    if (!isRecord(document) || !Array.isArray(document.messages)) throw new Error("not a chat: it has no messages");
    this.#readHeader(document);
    for (const row of document.messages) {
      if (isRecord(row)) this.#addMessage(row, false);
      else out.skip();
    }
  }

  #readHeader({ sessionId, projectHash, kind, summary }: Json): void {
    if (asText(sessionId)) this.header = { sessionId, projectHash, kind };
    this.summary = asText(summary) ?? this.summary;
  }

  #applyOperation(row: Json): void {
    if (row.$rewindTo !== undefined) this.#rewind(asText(row.$rewindTo) ?? "");
    else if (row.$patch) this.#compressing = false;
    else if (row.$set) this.#set(asRecord(row.$set));
    else if (row.type === undefined) this.#readHeader(row);
    else {
      // Copies have no model, so a response with one ends an interrupted compression.
      if (row.model) this.#compressing = false;
      this.#addMessage(row, this.#compressing);
      this.#compressing ||= isSnapshot(row) && this.#kept.at(-1)?.row === row;
    }
  }

  /** A full list repeats earlier lines with less detail, unless the log begins with it. */
  #set({ summary, messages }: Json): void {
    this.summary = asText(summary) ?? this.summary;
    const rows = asRecords(messages);
    if (rows.length === 0) return;
    const repeats = this.#answered || rows.some(isSnapshot);
    for (const row of rows)
      if (!this.#messages.has(asText(row.id) ?? "")) this.#addMessage(row, repeats && !isSnapshot(row));
    this.#compressing = false;
  }

  #addMessage(row: Json, copy: boolean): void {
    const id = asText(row.id) || Symbol();
    const earlier = this.#messages.get(id);
    this.#answered ||= row.type === "gemini";
    if (earlier) {
      earlier.row = { ...earlier.row, ...row, timestamp: earlier.row.timestamp };
      return;
    }
    this.#clock = asTime(row.timestamp) ?? this.#clock;
    const message = { row: copy && !getUserText(row) ? {} : row, order: this.#clock, copy, rewound: false };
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
    for (const { row } of dropped.slice(0, next < 0 ? undefined : next).reverse()) this.#dropOriginal(getUserText(row));
  }

  /** Copies are not shown, so a rewind to one must reach the turn that it repeats. */
  #dropOriginal(said: string): void {
    const from = said ? this.#kept.findLastIndex(({ row, copy }) => !copy && getUserText(row) === said) : -1;
    if (from < 0) return;
    for (const message of this.#kept.splice(from)) {
      if (message.copy || isSnapshot(message.row)) this.#kept.push(message);
      else message.rewound = true;
    }
  }
}
