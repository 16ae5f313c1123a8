/** Lessons as a file to share: rules and scopes, without evidence. */

import { screenLesson, screenText } from "../../../insights/lessons/screening.ts";
import { maskSecrets } from "../../../insights/secrets.ts";
import { isRecord, type Json } from "../../../model/json.ts";
import { parseJsonc } from "../../../model/jsonc.ts";
import type { Lesson, LessonScope } from "../../../model/lesson.ts";
import { shortenPath } from "../../../model/paths.ts";
import { UserError } from "../../../model/user-error.ts";

const FORMAT = 1;
const FIELDS = ["rule", "scope", "tool", "trigger", "always_on", "enforce"];

/** A lesson with no scope applies to the repository where it is imported. A path may start with `~`. */
export type BundledLesson = Pick<Lesson, "rule" | "tool" | "trigger" | "alwaysOn" | "enforce"> &
  Readonly<{ scope?: LessonScope }>;

/** Lessons of the exported repository (see `isHere`) have no path, so that they apply to any clone of it. */
export function writeBundle(lessons: readonly Lesson[], home: string, isHere: (path: string) => boolean): string {
  const formatScope = (scope: LessonScope) => {
    if (scope.kind !== "repository") return scope.kind === "group" ? `group ${scope.name}` : scope.kind;
    return isHere(scope.path) ? "repository" : `repository ${shortenPath(scope.path, home)}`;
  };
  const entries = lessons.map(({ rule, scope, tool, trigger, alwaysOn, enforce }) => {
    return { rule, scope: formatScope(scope), tool, trigger, always_on: alwaysOn, enforce };
  });
  const maskStrings = (_: string, value: unknown) => (typeof value === "string" ? maskSecrets(value) : value);
  return JSON.stringify({ ah_lessons: FORMAT, lessons: entries }, maskStrings, 2);
}

const lowerCaseKeys = (value: Json): Json =>
  Object.fromEntries(Object.entries(value).map(([key, each]) => [key.toLowerCase(), each]));

function parseEntry(value: unknown, i: number): BundledLesson {
  const createError = (problem: string) => new UserError(`lesson ${i + 1} ${problem}`);
  if (!isRecord(value)) throw createError("is not an object");
  const fields = lowerCaseKeys(value);
  if (Object.keys(fields).some((key) => !FIELDS.includes(key)))
    throw createError(`has a field other than ${FIELDS.join(", ")}`);
  const readText = (key: string) => {
    const given = fields[key] ?? undefined;
    if (given !== undefined && typeof given !== "string") throw createError(`has a ${key} that is not text`);
    return given?.trim() ? given : undefined;
  };
  const readFlag = (key: string) => {
    const given = fields[key] ?? false;
    if (typeof given !== "boolean") throw createError(`needs true or false for ${key}`);
    return given;
  };
  const parseScope = (given = "repository"): LessonScope | undefined => {
    const reason = screenText(given);
    if (reason) throw createError(`has a scope that ${reason}`);
    const [, word, rest] = /^(\S+)\s*(.*)$/.exec(given.trim()) ?? [];
    const kind = word?.toLowerCase();
    if (kind === "repository") return rest ? { kind, path: rest } : undefined;
    if (kind === "group" && rest) return { kind, name: rest.toLowerCase() };
    if (kind === "everywhere" && !rest) return { kind };
    throw createError("has a scope other than repository, group NAME or everywhere");
  };
  const rule = readText("rule");
  if (rule === undefined) throw createError("has no rule");
  const entry = {
    rule,
    tool: readText("tool")?.trim(),
    trigger: readText("trigger"),
    alwaysOn: readFlag("always_on"),
    enforce: readFlag("enforce"),
  };
  const reason = screenLesson(entry);
  if (reason) throw createError(reason);
  return { ...entry, scope: parseScope(readText("scope")) };
}

/** Returns every lesson, or throws with a clause that names the first error without quoting the file. */
export function readBundle(bytes: Uint8Array): BundledLesson[] {
  const value = parseJsonc(bytes);
  if (value === undefined) throw new UserError("it is empty");
  const { ah_lessons: format = FORMAT, lessons }: Json = isRecord(value) ? lowerCaseKeys(value) : { lessons: value };
  if (format !== FORMAT && format !== String(FORMAT))
    throw new UserError(`its format is not ${FORMAT}, so it may be from a newer ah`);
  if (!Array.isArray(lessons)) throw new UserError("it has no list of lessons");
  return lessons.map(parseEntry);
}
