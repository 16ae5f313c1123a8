/** The results that a command can return. The front end decides how to show them. */
import { type Line, toSpan } from "../model/line.ts";
import type { Launch } from "../system/launch.ts";

export type Value = string | number | boolean | null | Date | readonly Value[] | { readonly [name: string]: Value };
export type Row = Readonly<Record<string, Value>>;

/** What the rows are, so that they can be laid out for a person. */
export type RowLayout =
  "table" | "values" | "sessions" | "hits" | "calls" | "ranked" | "messages" | "records" | "usage";

export type Rows = Readonly<{
  type: "rows";
  layout: RowLayout;
  /** The fields of the answer. A row may hold more, for its layout to use. */
  columns: readonly string[];
  /** Further fields, for formats that name each one. */
  named?: readonly string[];
  rows: Iterable<Row> | AsyncIterable<Row>;
  /** How many there are before any limit, where that is known without making them. */
  total?: number;
  /** A table is not narrowed to the screen, since a person must read all of it. */
  uncut?: boolean;
  /** Rows continue to arrive until the caller stops reading. */
  endless?: boolean;
  /** Makes having no rows a failure, and says why. */
  whenEmpty?(): string | Promise<string>;
}>;

/** Programs to run one after the other. The last gets the terminal. */
export type LaunchOption = Readonly<{ key: string; label: string; launches: readonly Launch[] }>;

/** An answer that is not rows: `data` for a program, `lines` for a person, and the exit status if it is not 0. */
export type Document = Readonly<{ type: "document"; data: Value; lines: readonly Line[]; status?: number }>;

export type Result =
  | Rows
  | Document
  /** For a person to read. */
  | Readonly<{ type: "text"; lines: Iterable<string> | AsyncIterable<string>; status?: number }>
  /** Exactly as stored. A terminal gets `lines` instead, if there are any. */
  | Readonly<{ type: "bytes"; blocks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>; lines?: readonly Line[] }>
  /** `unattended` is the reason to start nothing where there is no terminal. */
  | Readonly<{ type: "launch"; unattended?: string; launches: readonly Launch[] }>
  /** A launch that a person must choose. `remedy` is for when none can be asked. */
  | Readonly<{ type: "question"; question: string; courses: readonly LaunchOption[]; remedy: string }>;

export function createTable(columns: readonly string[], rows: Rows["rows"], more?: Partial<Rows>): Rows {
  return { type: "rows", layout: "table", columns, rows, ...more };
}

/** A document whose lines are plain text. */
export function createMessage(data: Value, lines: readonly string[]): Document {
  return { type: "document", data, lines: lines.map((line) => [toSpan(line)]) };
}
