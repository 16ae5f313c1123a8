/** The formats for programs. */
import type { Row, Rows, Value } from "../../command/result.ts";
import { PART_LENGTH, partsOf } from "../../model/safe-text.ts";
import { formatCsvCell, tsvCell } from "./cells.ts";
import type { Layout } from "./style.ts";

/** JSON leaves these as they are, and a terminal would act on them. Escaped, they mean the same. */
const ACTIVE = /[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** Lists of mere names, which read better with commas. Any other list is JSON, so that it can be taken apart again. */
const NAME_LISTS = ["agents", "supports", "variables"];

function readField(row: Row, name: string): Value | undefined {
  const value = row[name];
  return Array.isArray(value) && NAME_LISTS.includes(name) ? value.join(", ") : value;
}

const cellOf = (row: Row, name: string) => tsvCell(readField(row, name));

export function tsv({ columns }: Rows): Layout {
  return { row: (row) => `${columns.map((name) => cellOf(row, name)).join("\t")}\n` };
}

export function ltsv({ columns }: Rows): Layout {
  return { row: (row) => `${columns.map((name) => `${name}:${cellOf(row, name)}`).join("\t")}\n` };
}

export function layOutCsv({ columns }: Rows): Layout {
  const formatLine = (cells: readonly (Value | undefined)[]) => `${cells.map(formatCsvCell).join(",") || '""'}\r\n`;
  // The heading waits for the first row, so that a listing that fails prints nothing.
  const heading = [formatLine(columns)];
  const takeHeading = () => heading.pop() ?? "";
  return { row: (row) => takeHeading() + formatLine(columns.map((name) => readField(row, name))), end: takeHeading };
}

const escaped = (sign: string) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`;

export const jsonLine = (value: unknown): string => `${JSON.stringify(value).replace(ACTIVE, escaped)}\n`;

/** The text comes last, and is never copied whole. */
function* jsonInParts({ text: _, ...rest }: Record<string, unknown>, text: string): Generator<string> {
  yield jsonLine({ ...rest, text: "" }).slice(0, -'"}\n'.length);
  for (const part of partsOf(text)) yield jsonLine(part).slice(1, -'"\n'.length);
  yield '"}\n';
}

export function json({ columns, named = [] }: Rows): Layout {
  const names = [...columns, ...named];
  return {
    row(row) {
      const picked: Record<string, unknown> = {};
      for (const name of names) picked[name] = row[name];
      const { text } = picked;
      return typeof text === "string" && text.length > PART_LENGTH ? jsonInParts(picked, text) : jsonLine(picked);
    },
  };
}
