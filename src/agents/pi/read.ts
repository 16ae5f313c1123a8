import type { Event, Time, ToolCall, ToolResult, Usage } from "../../model/event.ts";
import { type Json, number, record, text, time } from "../../model/json.ts";
import { lastName } from "../../model/paths.ts";
import type { Recorder, Source } from "../agent.ts";
import { blocksOf, contentText, imageCount, speechOf } from "../shared/blocks.ts";
import { Inheritance } from "../shared/forks.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import { hunksIn } from "../shared/patch.ts";
import { about, type Call, edit, exitIn, read, run, toolTable, write } from "../shared/tools.ts";

const search = about("search");

/** What differs between the agents that write pi's records. */
export type Dialect = Readonly<{
  describeCall(call: Call): ToolCall;
  readUserMessage(message: Json, at: Time): Event[];
  /** Reads the result fields that this agent records differently from pi. */
  readOutcome?(message: Json): Partial<ToolResult>;
  /** Set if the session starts with records copied from another, even if its header names none. */
  isCopy?: boolean;
}>;

/** Goes through a session's records in order, from the start each time. */
export type VisitRecords = (counter: Parameters<typeof readRecords>[1], visit: (row: Json) => void) => void;

const PI: Dialect = {
  describeCall: toolTable({ bash: run, read, edit, write, grep: search, find: search, ls: search }),
  readUserMessage: ({ content }, at) => typed(content, at),
};

export function idInName(path: string): string | undefined {
  return /^\d{4}-[\dT-]+Z_(.+)\.jsonl$/.exec(lastName(path))?.[1];
}

/** Returns the indexes of the records that are not on the path from the last record to the root. */
function abandonedRecords(visitRecords: VisitRecords): Set<number> {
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
function withoutFiles(said: string): string {
  const attached = /<file name="[^\n]*?">(?:[^\n]*?|\n[\s\S]*?\n)<\/file>(?:\n|$)/y;
  let start = 0;
  while (attached.test(said)) start = attached.lastIndex;
  return said.slice(start);
}

function typed(content: unknown, at: Time): Event[] {
  const said = withoutFiles(contentText(content)).trim();
  // `/skill:NAME WORDS` is stored with the skill's whole text in front of the words.
  const [, skill, words] = /^<skill name="([^"]+)" location="[^"]*">\n[\s\S]*?\n<\/skill>([\s\S]*)$/.exec(said) ?? [];
  if (skill) return [{ type: "prompt", at, text: `/skill:${skill} ${words?.trim()}`.trim() }];
  const images = imageCount(content) || undefined;
  return said || images ? [{ type: "prompt", at, text: said, images }] : [];
}

class Transcript {
  #cwd: string | undefined;
  #model: string | undefined;
  readonly #editedFiles = new Map<string, string>();
  readonly #dialect: Dialect;

  constructor(dialect: Dialect) {
    this.#dialect = dialect;
  }

  eventsOf(row: Json, at: Time, out: Recorder): Event[] {
    switch (row.type) {
      case "session":
        this.#cwd = text(row.cwd) || undefined;
        out.facts({
          id: text(row.id) || undefined,
          cwd: this.#cwd,
          forkedFrom: idInName(text(row.parentSession) ?? ""),
        });
        return [];
      case "session_info":
        out.facts({ title: text(row.name) });
        return [];
      case "model_change":
        this.#model = text(row.modelId) ?? this.#model;
        return [];
      case "compaction":
        return [{ type: "notice", at, notice: "compacted" }, ...this.#usage(row, at)];
      case "branch_summary":
      case "usage":
        return this.#usage(row, at);
      case "message":
        return this.#message(record(row.message), at, out);
      default:
        return [];
    }
  }

  #message(message: Json, at: Time, out: Recorder): Event[] {
    switch (message.role) {
      case "user":
        return this.#dialect.readUserMessage(message, at);
      case "assistant":
        this.#model = text(message.model) ?? this.#model;
        out.facts({ model: this.#model });
        return [...this.#response(message, at), ...this.#usage(message, at)];
      case "toolResult":
        // A tool that asked a model itself reports what that used, but not which model it was.
        return [
          { ...this.#result(message, at), ...this.#dialect.readOutcome?.(message) },
          ...this.#usage(message, at).map((usage): Usage => ({ ...usage, model: null, purpose: "helper" })),
        ];
      case "bashExecution": {
        const shown = [message.command, message.output].map(text).join("\n").trim();
        return [{ type: "notice", at, notice: "shell", text: shown }];
      }
      default:
        if (typeof message.role !== "string") out.skip();
        return [];
    }
  }

  *#response(message: Json, at: Time): Generator<Event> {
    for (const block of blocksOf(message.content)) {
      const speech = speechOf(block, at);
      if (speech) yield speech;
      if (block.type !== "toolCall") continue;
      const call = this.#dialect.describeCall({
        at,
        id: block.id,
        name: block.name,
        input: block.arguments,
        cwd: this.#cwd,
      });
      if (call.action === "edit" && call.files?.[0]) this.#editedFiles.set(call.id, call.files[0]);
      yield call;
    }
    if (message.stopReason === "aborted") yield { type: "notice", at, notice: "interrupted" };
    if (message.stopReason === "error") yield { type: "notice", at, notice: "error", text: text(message.errorMessage) };
  }

  #result(message: Json, at: Time): ToolResult {
    const callId = text(message.toolCallId) ?? "";
    const output = contentText(message.content);
    const failed = message.isError === true;
    const path = this.#editedFiles.get(callId);
    this.#editedFiles.delete(callId);
    const hunks = hunksIn(text(record(message.details).patch) ?? "");
    return {
      type: "result",
      at,
      callId,
      text: output,
      failed,
      exitCode: failed ? exitIn(output, /Command exited with code (\d+)\s*$/).exitCode : undefined,
      durationMs: number(message.durationMs),
      changes: path && hunks.diff ? [{ path, kind: "update", ...hunks }] : undefined,
    };
  }

  #usage(holder: Json, at: Time): Usage[] {
    const usage = record(holder.usage);
    const counts = {
      input: number(usage.input) ?? null,
      output: number(usage.output) ?? null,
      cacheRead: number(usage.cacheRead) ?? null,
      cacheWrite: number(usage.cacheWrite) ?? null,
    };
    if (!Object.values(counts).some(Boolean)) return [];
    // A model whose price pi does not know costs 0.
    const costUsd = number(record(usage.cost).total) || undefined;
    return [
      {
        type: "usage",
        at,
        model: text(holder.responseModel) ?? text(holder.model) ?? this.#model ?? null,
        ...counts,
        costUsd,
      },
    ];
  }
}

export function readTree(visitRecords: VisitRecords, out: Recorder, dialect: Dialect): void {
  const abandoned = abandonedRecords(visitRecords);
  const transcript = new Transcript(dialect);
  let inheritance: Inheritance | undefined;
  let count = 0;
  visitRecords(out, (row) => {
    const at = time(row.timestamp) ?? time(record(row.message).timestamp);
    if (row.type === "session")
      inheritance ??= new Inheritance(out, dialect.isCopy || text(row.parentSession) ? at : null);
    else inheritance?.reach(at);
    const first = out.next;
    for (const event of transcript.eventsOf(row, at, out)) out.add(event);
    if (abandoned.has(count++)) out.rewind(first);
  });
  inheritance?.end();
}

export function readSession({ path }: Source, out: Recorder): undefined {
  out.facts({ id: idInName(path) });
  readTree((counter, visit) => readRecords(path, counter, visit), out, PI);
}
