import type { Event, Notice, Time } from "../../model/event.ts";
import { type Json, record, text, time } from "../../model/json.ts";
import { blocksOf, contentText, speechOf } from "../shared/blocks.ts";
import { BackgroundCommands } from "./background.ts";
import { callOf } from "./calls.ts";
import { createdTask, type ResultContext, resultOf } from "./results.ts";
import { remember, restoreMap } from "./saved.ts";
import { UsageReader } from "./usage.ts";
import { classifyMessage, isFromPerson, type ShellOutput } from "./user-input.ts";

export type Piece = Event | ShellOutput;

const MAX_TASKS = 200;

const notice = (kind: Notice["notice"], at: Time, text?: string): Notice => ({
  type: "notice",
  at,
  notice: kind,
  text,
});

/** Converts transcript rows to events. */
export class Conversation {
  readonly #background: BackgroundCommands;
  readonly #isSubagent: boolean;
  readonly #readPersisted: ResultContext["readPersisted"];
  readonly #tasks: Map<string, string>;
  readonly usages: UsageReader;

  constructor(saved: Json, isSubagent: boolean, readPersisted: ResultContext["readPersisted"]) {
    this.#background = new BackgroundCommands(saved.background);
    this.#isSubagent = isSubagent;
    this.#readPersisted = readPersisted;
    this.#tasks = restoreMap(saved.tasks, text);
    this.usages = new UsageReader(saved.usages);
  }

  save(): Json {
    return { background: this.#background.save(), tasks: [...this.#tasks], usages: this.usages.save() };
  }

  piecesOf(row: Json, cwd: string | undefined): Piece[] {
    const endings = this.#background.readEndings(row, time(row.timestamp));
    if (endings.length > 0) return [...endings, ...this.#readRow(row, cwd)];
    return this.#readRow(row, cwd);
  }

  #readRow(row: Json, cwd: string | undefined): Piece[] {
    switch (row.type) {
      case "user":
        return this.#user(row, time(row.timestamp), cwd);
      case "assistant":
        return this.#assistant(row, time(row.timestamp), cwd);
      case "attachment":
        return this.#attachment(row);
      case "system":
        return systemNotices(row);
      default:
        return [];
    }
  }

  #user(row: Json, at: Time, cwd: string | undefined): Piece[] {
    const { content } = record(row.message);
    if (row.isCompactSummary === true) return [notice("compacted", at, contentText(content))];
    const blocks = blocksOf(content).filter((block) => block.type === "tool_result");
    const typed = this.#typed(content, row, at);
    if (blocks.length === 0) return typed;

    const details = record(blocks.length === 1 ? row.toolUseResult : undefined);
    const context = { at, cwd, details, denial: row.toolDenialKind, readPersisted: this.#readPersisted };
    const results = blocks.map((block) => this.#background.track(resultOf(block, context), details));
    for (const result of results) {
      const task = createdTask(result);
      if (task) remember(this.#tasks, task, result.callId, MAX_TASKS);
    }
    // Text beside a result was typed when the call was approved.
    const beside = typed.filter((piece) =>
      piece.type === "notice" ? piece.notice === "interrupted" : piece.type === "prompt",
    );
    return [...results, ...beside];
  }

  /** A prompt that was typed while a tool ran is recorded only as this attachment. */
  #attachment(row: Json): Piece[] {
    const attachment = record(row.attachment);
    const isPrompt = attachment.type === "queued_command" && (attachment.commandMode ?? "prompt") === "prompt";
    return isPrompt ? this.#typed(attachment.prompt, attachment, time(row.timestamp)) : [];
  }

  #typed(content: unknown, marks: Json, at: Time): Piece[] {
    return classifyMessage(content, marks, at).flatMap((typed): Piece | Piece[] => {
      if (typed.type !== "prompt") return typed;
      if (this.#isSubagent) return notice("task", at, typed.text);
      return isFromPerson(marks) ? typed : [];
    });
  }

  #assistant(row: Json, at: Time, cwd: string | undefined): Piece[] {
    const message = record(row.message);
    if (row.isApiErrorMessage === true) return [notice("error", at, contentText(message.content))];
    // Filler such as "No response requested.", which no model wrote.
    if (message.model === "<synthetic>") return [];
    const pieces: Piece[] = [];
    for (const block of blocksOf(message.content)) {
      const piece = block.type === "tool_use" ? callOf(block, { at, cwd, tasks: this.#tasks }) : speechOf(block, at);
      if (piece) pieces.push(piece);
    }
    pieces.push(...this.usages.read(row, at));
    return pieces;
  }
}

function systemNotices(row: Json): Notice[] {
  if (row.subtype === "compact_boundary") return [notice("compacted", time(row.timestamp))];
  const typed = row.subtype === "local_command" ? classifyMessage(row.content, row, time(row.timestamp)) : [];
  return typed.flatMap((piece) => (piece.type === "notice" && piece.notice === "command" ? piece : []));
}
