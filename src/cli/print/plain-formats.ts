/** The formats for programs. */
import type { Row, Rows, Value } from "../../command/result.ts";
import { PART_LENGTH, splitIntoParts } from "../../model/safe-text.ts";
import { formatCsvCell, formatTsvCell } from "./cells.ts";
import type { RowPrinter } from "./style.ts";

/** JSON leaves these as they are, and a terminal would act on them. Escaped, they mean the same. */
const ACTIVE = /[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** Lists of mere names, which read better with commas. Any other list is JSON, so that it can be taken apart again. */
const NAME_LISTS = ["agents", "supports", "variables"];

function readField(row: Row, name: string): Value | undefined {
  const value = row[name];
  return Array.isArray(value) && NAME_LISTS.includes(name) ? value.join(", ") : value;
}

const formatField = (row: Row, name: string) => formatTsvCell(readField(row, name));

export function layOutTsv({ columns }: Rows): RowPrinter {
  return { row: (row) => `${columns.map((name) => formatField(row, name)).join("\t")}\n` };
}

export function layOutLtsv({ columns }: Rows): RowPrinter {
  return { row: (row) => `${columns.map((name) => `${name}:${formatField(row, name)}`).join("\t")}\n` };
}

export function layOutCsv({ columns }: Rows): RowPrinter {
  const formatLine = (cells: readonly (Value | undefined)[]) => `${cells.map(formatCsvCell).join(",") || '""'}\r\n`;
  // The heading waits for the first row, so that a listing that fails prints nothing.
  const heading = [formatLine(columns)];
  const takeHeading = () => heading.pop() ?? "";
  return { row: (row) => takeHeading() + formatLine(columns.map((name) => readField(row, name))), end: takeHeading };
}

const escapeCharacter = (sign: string) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`;

export const formatJsonLine = (value: unknown): string => `${JSON.stringify(value).replace(ACTIVE, escapeCharacter)}\n`;

/** The text comes last, and is never copied whole. */
function* formatJsonInParts({ text: _, ...rest }: Record<string, unknown>, text: string): Generator<string> {
  yield formatJsonLine({ ...rest, text: "" }).slice(0, -'"}\n'.length);
  for (const part of splitIntoParts(text)) yield formatJsonLine(part).slice(1, -'"\n'.length);
  yield '"}\n';
}

export function layOutJson({ columns, named = [] }: Rows): RowPrinter {
  const names = [...columns, ...named];
  return {
    row(row) {
      const picked: Record<string, unknown> = {};
      for (const name of names) picked[name] = row[name];
      const { text } = picked;
      return typeof text === "string" && text.length > PART_LENGTH
        ? formatJsonInParts(picked, text)
        : formatJsonLine(picked);
    },
  };
}
