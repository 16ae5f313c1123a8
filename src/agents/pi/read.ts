import type { Event, Time, ToolCall, ToolResult, Usage } from "../../model/event.ts";
import { asNumber, asRecord, asText, asTime, type Json } from "../../model/json.ts";
import { getBaseName } from "../../model/paths.ts";
import type { Recorder, Source } from "../agent.ts";
import { countImages, joinBlockTexts, parseSpeechBlock, toBlocks } from "../shared/blocks.ts";
import { createUsage, createUserEntry, hasTokens } from "../shared/events.ts";
import { ForkBoundary } from "../shared/forks.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import { parseDiffHunks } from "../shared/patch.ts";
import { defineTools } from "../shared/tool-table.ts";
import { findExitStatus, type RawCall } from "../shared/tools.ts";

/** What differs between the agents that write pi's records. */
export type Dialect = Readonly<{
  describeCall(call: RawCall): ToolCall;
  readUserMessage(message: Json, at: Time): Event[];
  /** Reads the result fields that this agent records differently from pi. */
  readOutcome?(message: Json): Partial<ToolResult>;
  /** Set if the session starts with records copied from another, even if its header names none. */
  isCopy?: boolean;
}>;

/** Goes through a session's records in order, from the start each time. */
export type VisitRecords = (counter: Parameters<typeof readRecords>[1], visit: (row: Json) => void) => void;

const PI: Dialect = {
  describeCall: defineTools({
    run: ["bash"],
    read: ["read"],
    edit: ["edit"],
    write: ["write"],
    search: ["grep", "find", "ls"],
  }),
  // `ah` marks the prompts that it writes, since nothing was added to them.
  readUserMessage: ({ content, verbatim }, at) =>
    verbatim === true ? [{ type: "prompt", at, text: joinBlockTexts(content) }] : parseUserInput(content, at),
};

export function parsePiIdFromName(path: string): string | undefined {
  return /^\d{4}-[\dT-]+Z_(.+)\.jsonl$/.exec(getBaseName(path))?.[1];
}

/** Returns the indexes of the records that are not on the path from the last record to the root. */
function findAbandonedRecords(visitRecords: VisitRecords): Set<number> {
  const numbers = new Map<unknown, number>();
  const parents: number[] = [];
  visitRecords(UNCOUNTED, ({ id, parentId }) => {
    // Version 1 has no links, and a damaged line breaks one. The previous line is then used as the parent.
    parents.push(parentId === null ? -1 : (numbers.get(parentId) ?? parents.length - 1));
    if (typeof id === "string") numbers.set(id, parents.length - 1);
  });
  const abandoned = new Set(parents.keys());
  for (let at = parents.length - 1; at >= 0; at = parents[at] ?? -1) abandoned.delete(at);
  return abandoned;
}

/** Files given as `@file` come before the typed text. */
function stripAttachedFiles(said: string): string {
  const attached = /<file name="[^\n]*?">(?:[^\n]*?|\n[\s\S]*?\n)<\/file>(?:\n|$)/y;
  let start = 0;
  while (attached.test(said)) start = attached.lastIndex;
  return said.slice(start);
}

function parseUserInput(content: unknown, at: Time): Event[] {
  const said = stripAttachedFiles(joinBlockTexts(content)).trim();
  // `/skill:NAME WORDS` is stored with the skill's whole text in front of the words.
  const [, skill, words] = /^<skill name="([^"]+)" location="[^"]*">\n[\s\S]*?\n<\/skill>([\s\S]*)$/.exec(said) ?? [];
  if (skill) return [{ type: "prompt", at, text: `/skill:${skill} ${words?.trim()}`.trim() }];
  return createUserEntry(at, said, countImages(content));
}

class Transcript {
  #cwd: string | undefined;
  #model: string | undefined;
  readonly #editedFiles = new Map<string, string>();
  readonly #dialect: Dialect;

  constructor(dialect: Dialect) {
    this.#dialect = dialect;
  }

  parseEvents(row: Json, at: Time, out: Recorder): Event[] {
    switch (row.type) {
      case "session":
        this.#cwd = asText(row.cwd) || undefined;
        out.facts({
          id: asText(row.id) || undefined,
          cwd: this.#cwd,
          forkedFrom: parsePiIdFromName(asText(row.parentSession) ?? ""),
        });
        return [];
      case "session_info":
        out.facts({ title: asText(row.name) });
        return [];
      case "model_change":
        this.#model = asText(row.modelId) ?? this.#model;
        return [];
      case "compaction":
        return [{ type: "notice", at, notice: "compacted" }, ...this.#readUsage(row, at)];
      case "branch_summary":
      case "usage":
        return this.#readUsage(row, at);
      case "message":
        return this.#readMessage(asRecord(row.message), at, out);
      default:
        return [];
    }
  }

  #readMessage(message: Json, at: Time, out: Recorder): Event[] {
    switch (message.role) {
      case "user":
        return this.#dialect.readUserMessage(message, at);
      case "assistant":
        this.#model = asText(message.model) ?? this.#model;
        out.facts({ model: this.#model });
        return [...this.#readResponse(message, at), ...this.#readUsage(message, at)];
      case "toolResult":
        // A tool that asked a model itself reports what that used, but not which model it was.
        return [
          { ...this.#readResult(message, at), ...this.#dialect.readOutcome?.(message) },
          ...this.#readUsage(message, at).map((usage): Usage => ({ ...usage, model: null, purpose: "helper" })),
        ];
      case "bashExecution": {
        const shown = [message.command, message.output].map(asText).join("\n").trim();
        return [{ type: "notice", at, notice: "shell", text: shown }];
      }
      default:
        if (typeof message.role !== "string") out.skip();
        return [];
    }
  }

  *#readResponse(message: Json, at: Time): Generator<Event> {
    for (const block of toBlocks(message.content)) {
      const speech = parseSpeechBlock(block, at);
      if (speech) yield speech;
      if (block.type !== "toolCall") continue;
      const { id, name, arguments: input } = block;
      const call = this.#dialect.describeCall({ at, id, name, input, cwd: this.#cwd });
      if (call.action === "edit" && call.files?.[0]) this.#editedFiles.set(call.id, call.files[0]);
      yield call;
    }
    if (message.stopReason === "aborted") yield { type: "notice", at, notice: "interrupted" };
    if (message.stopReason === "error")
      yield { type: "notice", at, notice: "error", text: asText(message.errorMessage) };
  }

  #readResult(message: Json, at: Time): ToolResult {
    const callId = asText(message.toolCallId) ?? "";
    const output = joinBlockTexts(message.content);
    const failed = message.isError === true;
    const path = this.#editedFiles.get(callId);
    this.#editedFiles.delete(callId);
    const hunks = parseDiffHunks(asText(asRecord(message.details).patch) ?? "");
    return {
      type: "result",
      at,
      callId,
      text: output,
      failed,
      exitCode: failed ? findExitStatus(output, /Command exited with code (\d+)\s*$/).exitCode : undefined,
      durationMs: asNumber(message.durationMs),
      changes: path && hunks.diff ? [{ path, kind: "update", ...hunks }] : undefined,
    };
  }

  #readUsage(holder: Json, at: Time): Usage[] {
    const { input, output, cacheRead, cacheWrite, cost } = asRecord(holder.usage);
    const model = asText(holder.responseModel) ?? asText(holder.model) ?? this.#model;
    const usage = createUsage(at, model, [input, output, cacheRead, cacheWrite]);
    // A model whose price pi does not know costs 0.
    return hasTokens(usage) ? [{ ...usage, costUsd: asNumber(asRecord(cost).total) || undefined }] : [];
  }
}

export function readPiTree(visitRecords: VisitRecords, out: Recorder, dialect: Dialect): void {
  const abandoned = findAbandonedRecords(visitRecords);
  const transcript = new Transcript(dialect);
  let inheritance: ForkBoundary | undefined;
  let count = 0;
  visitRecords(out, (row) => {
    const at = asTime(row.timestamp) ?? asTime(asRecord(row.message).timestamp);
    if (row.type === "session")
      inheritance ??= new ForkBoundary(out, dialect.isCopy || asText(row.parentSession) ? at : null);
    else inheritance?.advanceTo(at);
    const first = out.next;
    for (const event of transcript.parseEvents(row, at, out)) out.add(event);
    if (abandoned.has(count++)) out.rewind(first);
  });
  inheritance?.end();
}

export function readPiSession({ path }: Source, out: Recorder): undefined {
  out.facts({ id: parsePiIdFromName(path) });
  readPiTree((counter, visit) => readRecords(path, counter, visit), out, PI);
}
