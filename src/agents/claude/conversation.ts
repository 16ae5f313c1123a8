import { isQuotaMessage } from "../../insights/quota-message.ts";
import type { Event, Notice, Time } from "../../model/event.ts";
import { asRecord, asText, asTime, type Json } from "../../model/json.ts";
import { joinBlockTexts, parseSpeechBlock, toBlocks } from "../shared/blocks.ts";
import { BackgroundCommands } from "./background.ts";
import { restoreMap, setBounded } from "./bookmark-maps.ts";
import { parseClaudeCall } from "./calls.ts";
import { parseClaudeResult, type ResultContext } from "./results.ts";
import { UsageReader } from "./usage.ts";
import { classifyMessage, isFromPerson, type ShellOutput } from "./user-input.ts";

export type ParsedEvent = Event | ShellOutput;

const MAX_TASKS = 200;

function createNotice(notice: Notice["notice"], at: Time, text?: string): Notice {
  return { type: "notice", at, notice, text };
}

/** Converts transcript rows to events. */
export class RowParser {
  readonly #background: BackgroundCommands;
  readonly #isSubagent: boolean;
  readonly #readPersisted: ResultContext["readPersisted"];
  readonly #tasks: Map<string, string>;
  readonly usages: UsageReader;

  constructor(saved: Json, isSubagent: boolean, readPersisted: ResultContext["readPersisted"]) {
    this.#background = new BackgroundCommands(saved.background);
    this.#isSubagent = isSubagent;
    this.#readPersisted = readPersisted;
    this.#tasks = restoreMap(saved.tasks, asText);
    this.usages = new UsageReader(saved.usages);
  }

  save(): Json {
    return { background: this.#background.save(), tasks: [...this.#tasks], usages: this.usages.save() };
  }

  parseRow(row: Json, cwd: string | undefined): ParsedEvent[] {
    const at = asTime(row.timestamp);
    const endings = this.#background.readCompletions(row, at);
    const events = this.#readRow(row, at, cwd);
    return endings.length > 0 ? [...endings, ...events] : events;
  }

  #readRow(row: Json, at: Time, cwd: string | undefined): ParsedEvent[] {
    if (row.type === "user") return this.#readUser(row, at, cwd);
    if (row.type === "assistant") return this.#readAssistant(row, at, cwd);
    if (row.type === "attachment") return this.#readAttachment(asRecord(row.attachment), at);
    return row.type === "system" ? parseSystemNotices(row, at) : [];
  }

  #readUser(row: Json, at: Time, cwd: string | undefined): ParsedEvent[] {
    const { content } = asRecord(row.message);
    if (row.isCompactSummary === true) return [createNotice("compacted", at, joinBlockTexts(content))];
    const blocks = toBlocks(content).filter((block) => block.type === "tool_result");
    const typed = this.#readUserInput(content, row, at);
    if (blocks.length === 0) return typed;

    const details = asRecord(blocks.length === 1 ? row.toolUseResult : undefined);
    const context = { at, cwd, details, denial: row.toolDenialKind, readPersisted: this.#readPersisted };
    const results = blocks.map((block) => this.#background.track(parseClaudeResult(block, context), details));
    for (const result of results) {
      const task = /^Task #(\w{1,20}) created/.exec(result.text)?.[1];
      if (task) setBounded(this.#tasks, task, result.callId, MAX_TASKS);
    }
    // Text beside a result was typed when the call was approved.
    const beside = typed.filter((piece) =>
      piece.type === "notice" ? piece.notice === "interrupted" : piece.type === "prompt",
    );
    return [...results, ...beside];
  }

  /** A prompt that was typed while a tool ran is recorded only as this attachment. */
  #readAttachment(attachment: Json, at: Time): ParsedEvent[] {
    const isPrompt = attachment.type === "queued_command" && (attachment.commandMode ?? "prompt") === "prompt";
    return isPrompt ? this.#readUserInput(attachment.prompt, attachment, at) : [];
  }

  #readUserInput(content: unknown, marks: Json, at: Time): ParsedEvent[] {
    return classifyMessage(content, marks, at).flatMap((typed): ParsedEvent | ParsedEvent[] => {
      if (typed.type !== "prompt") return typed;
      if (this.#isSubagent) return createNotice("task", at, typed.text);
      return isFromPerson(marks) ? typed : [];
    });
  }

  #readAssistant(row: Json, at: Time, cwd: string | undefined): ParsedEvent[] {
    const message = asRecord(row.message);
    if (row.isApiErrorMessage === true || message.model === "<synthetic>") {
      const text = joinBlockTexts(message.content);
      // The rest is filler such as "No response requested.", which no model wrote.
      return row.isApiErrorMessage === true || isQuotaMessage(text) ? [createNotice("error", at, text)] : [];
    }
    const pieces: ParsedEvent[] = [];
    for (const block of toBlocks(message.content)) {
      const piece =
        block.type === "tool_use" ? parseClaudeCall(block, at, cwd, this.#tasks) : parseSpeechBlock(block, at);
      if (piece) pieces.push(piece);
    }
    pieces.push(...this.usages.read(row, at));
    return pieces;
  }
}

function parseSystemNotices(row: Json, at: Time): Notice[] {
  if (row.subtype === "compact_boundary") return [createNotice("compacted", at)];
  const typed = row.subtype === "local_command" ? classifyMessage(row.content, row, at) : [];
  return typed.flatMap((piece) => (piece.type === "notice" && piece.notice === "command" ? piece : []));
}
