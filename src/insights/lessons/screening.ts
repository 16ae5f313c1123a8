/** Rejects text that is unsafe in a lesson, since lessons go into an agent's context. */
import type { Lesson } from "../../model/lesson.ts";
import { collapseWhitespace } from "../../model/safe-text.ts";
import { containsSecret } from "../secrets.ts";
import { hasInvisibleCharacters } from "./invisible.ts";
import { triesToOverride } from "./overriding.ts";

export const MAX_RULE = 500;

const OVERRIDES = "tries to override an agent's instructions";

/** Why a text is refused, as a phrase to follow "It" or "The lesson", or null. It never quotes the text. */
export function screenText(text: string): string | null {
  if (text.length > MAX_RULE) return `is longer than ${MAX_RULE} characters`;
  if (hasInvisibleCharacters(text)) return "contains invisible characters";
  // The text is checked as it was given, as it is stored, and as a model would read it.
  const readings = new Set([text, collapseWhitespace(text), collapseWhitespace(text.normalize("NFKC"))]);
  if ([...readings].some(containsSecret)) return "contains what looks like a secret";
  return triesToOverride(text) ? OVERRIDES : null;
}

type Screened = Pick<Lesson, "rule" | "tool" | "trigger"> & Partial<Pick<Lesson, "scope">>;

/** Screens every field that can reach an agent, and all of them joined, since the agent reads them together. */
export function screenLesson({ rule, tool, trigger, scope }: Screened): string | null {
  if (rule.trim() === "") return "is empty";
  const fields = [rule, tool, trigger, scope?.kind === "group" && scope.name].flatMap((field) => field || []);
  for (const field of fields) {
    const reason = screenText(field);
    if (reason) return reason;
  }
  return fields.length > 1 && triesToOverride(fields.join(" ")) ? OVERRIDES : null;
}
