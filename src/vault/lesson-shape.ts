/** Validates a stored lesson. Unknown fields from a newer release are preserved. */
import { asRecord, isRecord } from "../model/json.ts";
import { LESSON_STATES, type Lesson } from "../model/lesson.ts";

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === "string";
const isFlag: Check = (value) => typeof value === "boolean";
const isNumber: Check = (value) => typeof value === "number";
const isTime: Check = (value) => typeof value === "number" && Math.abs(value) <= 8.64e15;
const allowUndefined =
  (check: Check): Check =>
  (value) =>
    value === undefined || check(value);
const checkEach =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) && value.every(check);

function checkFields(checks: Readonly<Record<string, Check>>): Check {
  const fields = Object.entries(checks);
  return (value) => isRecord(value) && fields.every((field) => field[1](value[field[0]]));
}

function isScope(value: unknown): boolean {
  const { kind, path, name } = asRecord(value);
  return kind === "everywhere" || (kind === "repository" && isText(path)) || (kind === "group" && isText(name));
}

const [maybeText, maybeTexts] = [allowUndefined(isText), allowUndefined(checkEach(isText))];

const hasLessonShape = checkFields({
  id: isText,
  rule: isText,
  scope: isScope,
  state: (value) => LESSON_STATES.some((state) => state === value),
  origin: isText,
  tool: maybeText,
  trigger: maybeText,
  alwaysOn: allowUndefined(isFlag),
  enforce: allowUndefined(isFlag),
  evidence: checkEach(
    checkFields({ session: maybeText, position: maybeText, file: maybeText, at: isTime, quote: isText }),
  ),
  createdAt: isTime,
  approvedAt: allowUndefined(isTime),
  snoozedUntil: allowUndefined(isTime),
  olderSessions: maybeTexts,
  wordings: allowUndefined(checkEach(isNumber)),
  merged: maybeTexts,
});

export const isLesson = (value: unknown): value is Lesson => hasLessonShape(value);
