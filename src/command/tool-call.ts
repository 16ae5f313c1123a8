/** One call of an MCP tool. It runs commands, and masks and shortens their results. */

import { expandRecordedPath } from "../config/host.ts";
import { asNumber } from "../model/json.ts";
import type { CommandContext } from "./command-context.ts";
import { type AnyValues, type Options, pickValues } from "./options.ts";
import type { Result, Row, Rows } from "./result.ts";

import {
  BRIEF_CHARS,
  DEFAULT_MAX_CHARS,
  HARD_MAX_CHARS,
  measureJson,
  resolveMaxChars,
  shrinkRow,
  takeRows,
  transformRow,
} from "./tool-bounds.ts";

export type ToolAnswer = Readonly<{
  /** The first line of the text. */
  head: Row;
  /** Each item is a further line. */
  list?: readonly [name: string, items: readonly Row[]];
  /** Replaces the JSON Lines as the answer's text. */
  markdown?: string;
  /** Set if something was left out. It says how to get the rest. */
  cut?: string | false;
  /** For an answer that is no record of past work. */
  notice?: string;
}>;

/** An answer that can still be shortened. `cutTo` is given at most `room`, which counts characters. */
export type AnswerDraft = Readonly<{ room: number; cutTo(room: number): ToolAnswer }>;

/** The argument that bounds a list, and its default. */
export type ListLimit = readonly [name: string, usual: number];

/** The part of `Command` that a tool needs. Importing that type would form a circle. */
type Runnable = Readonly<{
  name: string;
  options: Options;
  run(values: AnyValues, run: CommandContext): Promise<Result>;
}>;

/** These fields are excerpts of text that was already masked. Masking an excerpt again could damage it. */
const MASKED_ALREADY = new Set(["snippet", "matched"]);

export class ToolInvocation {
  constructor(
    readonly command: Runnable,
    /** The call's arguments, merged over the server's filters. */
    readonly values: AnyValues,
    readonly run: CommandContext & Required<Pick<CommandContext, "mask">>,
    /** The id of the session that is calling. */
    readonly caller: string | undefined,
  ) {}

  getCount(name: string): number | undefined {
    return asNumber(this.values[name]);
  }

  /** The command gets those of the values that it has options for. */
  runCommand(more: AnyValues = {}, command = this.command): Promise<Result> {
    const { order, ...values } = { order: undefined, ...this.values, ...more };
    return command.run(pickValues({ ...values, asc: order === "asc" }, command.options), this.run);
  }

  async runForRows(more?: AnyValues, command?: Runnable): Promise<Rows> {
    const result = await this.runCommand(more, command);
    if (result.type !== "rows") throw new Error(`${this.command.name} gave ${result.type}, not rows.`);
    return result;
  }

  /** Masks a row, converts it to plain JSON, and marks the parts that belong to the caller's own session. */
  clean(row: Row): Row {
    return transformRow(row, {
      text: (text, name) => (MASKED_ALREADY.has(name) ? text : this.run.mask(text)),
      row: (each) => (this.caller !== undefined && each.id === this.caller ? { ...each, current: true } : each),
    });
  }

  /** The first `most` rows, or up to the first that overflows `room`. `more` says that others were left unread. */
  async take(result: Rows, most: number, room: number): Promise<{ items: Row[]; more: boolean }> {
    const names = [...result.columns, ...(result.named ?? [])];
    const items: Row[] = [];
    let left = room;
    for await (const row of result.rows) {
      if (items.length >= most) return { items, more: true };
      const item = this.clean(Object.fromEntries(names.map((name) => [name, row[name] ?? null])));
      items.push(item);
      left -= measureJson(item);
      if (left < 0) return { items, more: true };
    }
    if (items.length === 0 && result.whenEmpty) this.run.note(await result.whenEmpty());
    return { items, more: false };
  }

  /** The characters that the answer may have. */
  getRoom(usual = DEFAULT_MAX_CHARS): number {
    return resolveMaxChars(this.values.max_chars, usual);
  }

  getLimit([name, usual]: ListLimit): number {
    return (this.getCount(name) ?? usual) || Number.POSITIVE_INFINITY;
  }

  /** The number of rows to ask a command for. The extra row shows whether there are more. */
  getLimitPlusOne(limit: ListLimit): number {
    return Math.min(this.getLimit(limit) + 1, HARD_MAX_CHARS);
  }

  /** Describes the folder that was searched. `wide` means that the command looks everywhere unless it is given one. */
  getScope(wide = false): Row {
    const { all, dir, here } = this.values;
    const isEverywhere = typeof dir !== "string" && !here && (wide || all === true);
    const folder = expandRecordedPath(typeof dir === "string" ? dir : ".", this.run.context.host);
    return { dir: isEverywhere ? null : this.run.mask(folder), all: isEverywhere, ...(here ? { here: true } : {}) };
  }

  /** `most` is the count of rows to give, where that is not simply the limit's. */
  async draftList(
    name: string,
    rows: Rows,
    head: Row,
    limit?: ListLimit,
    most = limit ? this.getLimit(limit) : Number.POSITIVE_INFINITY,
  ): Promise<AnswerDraft> {
    const room = limit && this.getCount(limit[0]) !== undefined ? HARD_MAX_CHARS : this.getRoom();
    const { items, more } = await this.take(rows, most, room);
    const sizeArgument = limit?.[0] ?? "max_chars";
    const cutTo = (room: number) => {
      const shown = takeRows(items, room);
      const isFull = shown.at(-1) !== items.at(-1);
      const lift =
        room < HARD_MAX_CHARS ? ` Giving ${sizeArgument} allows a larger one, which your client may cut.` : "";
      const remedy = isFull
        ? `No more fits in one answer: narrow the filters or ask for fewer fields.${lift}`
        : `Raise ${sizeArgument} or narrow the filters.`;
      const total = rows.total === undefined ? "" : ` of ${rows.total}`;
      return {
        head: { ...head, ...(limit ? { truncated: false } : {}) },
        list: [name, shown] as const,
        cut: (more || isFull) && `Showing ${shown.length}${total}. ${remedy}`,
      };
    };
    return { room, cutTo };
  }

  /** Runs the command, and answers with its document, cut to `max_chars`. `advice` names further ways to get the rest. */
  async summarize(advice = ""): Promise<AnswerDraft> {
    const remedy = `Long texts and lists were cut. Raise max_chars${advice}, or give show a path and position.`;
    // The line that `why` was asked about comes from a file, and not from a session.
    const { text: _, ...data } = getDocumentData(await this.runCommand());
    return this.draftDocument(data, this.getRoom(BRIEF_CHARS), remedy);
  }

  /** `advice` tells how to get what does not fit. */
  draftDocument(data: Row, room: number, advice: string): AnswerDraft {
    const whole = this.clean(data);
    const cutTo = (room: number) => {
      const head = shrinkRow(whole, room);
      return { head: { ...head, truncated: false }, cut: head !== whole && advice };
    };
    return { room, cutTo };
  }
}

export function getDocumentData(result: Result): Row {
  const data = result.type === "document" ? result.data : null;
  if (data === null || typeof data !== "object" || data instanceof Date || Array.isArray(data))
    throw new Error(`A command gave ${result.type}, not an object.`);
  return data as Row;
}

/** Applies `change` to every answer that the draft produces. */
export function mapDraft({ room, cutTo }: AnswerDraft, change: (answer: ToolAnswer) => ToolAnswer): AnswerDraft {
  return { room, cutTo: (room) => change(cutTo(room)) };
}
