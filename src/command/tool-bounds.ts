/** Limits an MCP tool's answer to a number of characters. */

import { clip, fitToBudget, takeWhileFits } from "../insights/budget.ts";
import type { Row, Value } from "./result.ts";

/** No argument can raise this limit. */
export const HARD_MAX_CHARS = 1_000_000;
/** Codex cuts the middle out of a longer answer, and Claude Code moves a somewhat longer one to a file. */
export const CLIENT_BYTES = 40_000;
/** More characters than this never fit the clients. */
export const DEFAULT_MAX_CHARS = CLIENT_BYTES;
/** For the tools that sum up. */
export const BRIEF_CHARS = 20_000;

/** A value of 0 asks for the maximum. */
export function resolveMaxChars(given: unknown, usual: number): number {
  return Math.min(typeof given === "number" ? given || HARD_MAX_CHARS : usual, HARD_MAX_CHARS);
}

export const measureJson = (value: Value) => JSON.stringify(value).length + 1;

const isList = (value: Value): value is readonly Value[] => Array.isArray(value);

type Transform = Readonly<{ text(text: string, name: string): string; items?: number; row?(row: Row): Row }>;

function transformValue(value: Value, name: string, change: Transform): Value {
  if (typeof value === "string") return change.text(value, name);
  if (value instanceof Date) return value.toJSON();
  if (value === null || typeof value !== "object") return value;
  return isList(value)
    ? value.slice(0, change.items).map((item) => transformValue(item, name, change))
    : transformRow(value, change);
}

/** A copy in plain JSON, with every text changed and every list cut. */
export function transformRow(row: Row, change: Transform): Row {
  const entries = Object.entries(change.row?.(row) ?? row);
  return Object.fromEntries(entries.map(([name, value]) => [name, transformValue(value ?? null, name, change)]));
}

/** These fields are useless when truncated. */
const WHOLE = /^(?:id|position|cwd|command|resume_cmd|(?:\w+_)?path|\w+_at)$/;
const MIN_TEXT_LENGTH = 80;

/** Cuts its longest texts and lists until it fits. A row that already fits is returned as the same object. */
export function shrinkRow(row: Row, room: number): Row {
  if (measureJson(row) <= room) return row;
  const cut = (length: number) =>
    transformRow(row, {
      text: (text, name) => clip(text, Math.max(length, WHOLE.test(name) ? 4096 : MIN_TEXT_LENGTH)),
      items: Math.ceil((length + 1) / 16),
    });
  return fitToBudget(room, cut, (shown) => JSON.stringify(shown)).shown;
}

/** The first rows that fit. A first row that is too large by itself is shortened, so that there is always one. */
export function takeRows(rows: readonly Row[], room: number): Row[] {
  const taken = takeWhileFits(rows, room, measureJson);
  return taken.length > 0 ? taken : rows.slice(0, 1).map((row) => shrinkRow(row, room));
}
