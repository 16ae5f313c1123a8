/** Limits an MCP tool's answer to a number of characters. */

import { clip, fitted, within } from "../insights/budget.ts";
import type { Row, Value } from "./result.ts";

/** No argument can raise this limit. */
export const MOST_CHARS = 1_000_000;
/** Codex cuts the middle out of a longer answer, and Claude Code moves a somewhat longer one to a file. */
export const CLIENT_BYTES = 40_000;
/** More characters than this never fit the clients. */
export const USUAL_CHARS = CLIENT_BYTES;
/** For the tools that sum up. */
export const BRIEF_CHARS = 20_000;

/** A value of 0 asks for the maximum. */
export function roomOf(given: unknown, usual: number): number {
  return Math.min(typeof given === "number" ? given || MOST_CHARS : usual, MOST_CHARS);
}

export const sizeOf = (value: Value) => JSON.stringify(value).length + 1;

const isList = (value: Value): value is readonly Value[] => Array.isArray(value);

type Change = Readonly<{ text(text: string, name: string): string; items?: number; row?(row: Row): Row }>;

function changed(value: Value, name: string, change: Change): Value {
  if (typeof value === "string") return change.text(value, name);
  if (value instanceof Date) return value.toJSON();
  if (value === null || typeof value !== "object") return value;
  return isList(value)
    ? value.slice(0, change.items).map((item) => changed(item, name, change))
    : copyOf(value, change);
}

/** A copy in plain JSON, with every text changed and every list cut. */
export function copyOf(row: Row, change: Change): Row {
  const entries = Object.entries(change.row?.(row) ?? row);
  return Object.fromEntries(entries.map(([name, value]) => [name, changed(value ?? null, name, change)]));
}

/** These fields are useless when truncated. */
const WHOLE = /^(?:id|position|cwd|command|resume_cmd|(?:\w+_)?path|\w+_at)$/;
const LEAST_TEXT = 80;

/** Cuts its longest texts and lists until it fits. A row that already fits is returned as the same object. */
export function shrunk(row: Row, room: number): Row {
  if (sizeOf(row) <= room) return row;
  const cut = (length: number) =>
    copyOf(row, {
      text: (text, name) => clip(text, Math.max(length, WHOLE.test(name) ? 4096 : LEAST_TEXT)),
      items: Math.ceil((length + 1) / 16),
    });
  return fitted(room, cut, (shown) => JSON.stringify(shown)).shown;
}

/** The first rows that fit. A first row that is too large by itself is shortened, so that there is always one. */
export function takeRows(rows: readonly Row[], room: number): Row[] {
  const taken = within(rows, room, sizeOf);
  return taken.length > 0 ? taken : rows.slice(0, 1).map((row) => shrunk(row, room));
}
