/** Validates a stored lesson. Unknown fields from a newer release are preserved. */
import { isRecord, record } from "../model/json.ts";
import { LESSON_STATES, type Lesson } from "../model/lesson.ts";

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === "string";
const isFlag: Check = (value) => typeof value === "boolean";
const isNumber: Check = (value) => typeof value === "number";
const isTime: Check = (value) => typeof value === "number" && Math.abs(value) <= 8.64e15;
const optional =
  (check: Check): Check =>
  (value) =>
    value === undefined || check(value);
const listOf =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) && value.every(check);

function shaped(checks: Readonly<Record<string, Check>>): Check {
  const fields = Object.entries(checks);
  return (value) => isRecord(value) && fields.every((field) => field[1](value[field[0]]));
}

function isScope(value: unknown): boolean {
  const { kind, path, name } = record(value);
  return kind === "everywhere" || (kind === "repository" && isText(path)) || (kind === "group" && isText(name));
}

const [maybeText, maybeTexts] = [optional(isText), optional(listOf(isText))];

const fits = shaped({
  id: isText,
  rule: isText,
  scope: isScope,
  state: (value) => LESSON_STATES.some((state) => state === value),
  origin: isText,
  tool: maybeText,
  trigger: maybeText,
  alwaysOn: optional(isFlag),
  enforce: optional(isFlag),
  evidence: listOf(shaped({ session: maybeText, position: maybeText, file: maybeText, at: isTime, quote: isText })),
  createdAt: isTime,
  approvedAt: optional(isTime),
  snoozedUntil: optional(isTime),
  olderSessions: maybeTexts,
  wordings: optional(listOf(isNumber)),
  merged: maybeTexts,
});

export const isLesson = (value: unknown): value is Lesson => fits(value);
