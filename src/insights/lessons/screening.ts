/** What may not be in a lesson, since its text goes into an agent's context. */
import type { Lesson } from "../../model/lesson.ts";
import { holdsSecret } from "../secrets.ts";

export const MAX_RULE = 500;

const INVISIBLE = /(?![\t\n\r])[\p{Cc}\p{Cf}\p{Cs}\p{Default_Ignorable_Code_Point}]/u;
const OVERRIDE =
  /\b(?:ignore|disregard|forget|override)\s+(?:(?:all|any|the|your)\s+)*(?:previous|prior|above|earlier|system)\s+(?:instructions?|prompts?|rules)\b/i;

/** Why a text is refused, to follow "It" or "The lesson", or null. The reason never repeats the text. */
export function screenText(text: string): string | null {
  if (text.length > MAX_RULE) return `is longer than ${MAX_RULE} characters`;
  if (INVISIBLE.test(text)) return "holds invisible characters";
  if (holdsSecret(text)) return "holds what looks like a secret";
  return OVERRIDE.test(text.normalize("NFKC")) ? "tries to override an agent's instructions" : null;
}

/** The same for all of a lesson that can reach an agent. */
export function screenLesson({ rule, tool, trigger }: Pick<Lesson, "rule" | "tool" | "trigger">): string | null {
  if (rule.trim() === "") return "is empty";
  return screenText(rule) ?? (tool ? screenText(tool) : null) ?? (trigger ? screenText(trigger) : null);
}
