/** One call of a tool: runs commands, and makes what they give fit to send. */
import type { Command, Run } from "../command/declare.ts";
import type { AnyValues } from "../command/options.ts";
import type { Result, Row, Rows } from "../command/result.ts";
import type { Draft } from "./answer.ts";
import { copyOf, shrunk, sizeOf } from "./bounds.ts";

/** Cut from text that was masked whole. Masking a piece again could only spoil it. */
const MASKED_ALREADY = new Set(["snippet", "matched"]);

export class Call {
  constructor(
    readonly command: Command,
    /** The arguments, over the server's filters. */
    readonly values: AnyValues,
    readonly run: Run & Required<Pick<Run, "mask">>,
    /** The id of the session that is calling. */
    readonly caller: string | undefined,
  ) {}

  count(name: string): number | undefined {
    const value = this.values[name];
    return typeof value === "number" ? value : undefined;
  }

  /** The command gets those of the values that it has options for. */
  result(more: AnyValues = {}, command = this.command): Promise<Result> {
    const { order, ...values } = { order: undefined, ...this.values, ...more };
    const own = Object.entries({ ...values, asc: order === "asc" }).filter(([name]) => name in command.options);
    return command.run(Object.fromEntries(own), this.run);
  }

  async rows(more?: AnyValues, command?: Command): Promise<Rows> {
    const result = await this.result(more, command);
    if (result.type !== "rows") throw new Error(`${this.command.name} gave ${result.type}, not rows.`);
    return result;
  }

  /** Masked, in plain JSON, and marked wherever it is of the caller's own session. */
  clean(row: Row): Row {
    return copyOf(row, {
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
      left -= sizeOf(item);
      if (left < 0) return { items, more: true };
    }
    if (items.length === 0 && result.whenEmpty) this.run.note(await result.whenEmpty());
    return { items, more: false };
  }

  /** `advice` tells how to get what does not fit. */
  document(data: Row, room: number, advice: string): Draft {
    const whole = this.clean(data);
    const cutTo = (room: number) => {
      const head = shrunk(whole, room);
      return { head: { ...head, truncated: false }, cut: head !== whole && advice };
    };
    return { room, cutTo };
  }
}

export function dataOf(result: Result): Row {
  const data = result.type === "document" ? result.data : null;
  if (data === null || typeof data !== "object" || data instanceof Date || Array.isArray(data))
    throw new Error(`A command gave ${result.type}, not an object.`);
  return data as Row;
}
