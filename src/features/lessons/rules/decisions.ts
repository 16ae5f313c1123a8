import { hashWording, listWordingHashes, mergeEvidence } from "../../../insights/lessons/duplicates.ts";
import { screenLesson } from "../../../insights/lessons/screening.ts";
import { ALWAYS_ON, countRuleCharacters, fitsBudget } from "../../../insights/lessons/serving.ts";
import { formatNumber, pluralize } from "../../../model/amounts.ts";
import type { Lesson } from "../../../model/lesson.ts";
import { collapseWhitespace } from "../../../model/safe-text.ts";
import { UserError } from "../../../model/user-error.ts";

function requireScreened(lesson: Lesson): Lesson {
  const reason = screenLesson(lesson);
  if (reason) throw new UserError(`The lesson ${reason}, so nothing was changed. Word it differently.`);
  return lesson;
}

function recordWordings(lesson: Lesson, earlier: readonly number[]): Lesson {
  const wordings = [...new Set(earlier)].filter((wording) => wording !== hashWording(lesson.rule));
  return { ...lesson, wordings: wordings.length > 0 ? wordings : undefined };
}

export function rewordLesson(lesson: Lesson, rule: string | undefined): Lesson {
  if (rule === undefined) return lesson;
  requireScreened({ ...lesson, rule });
  return recordWordings({ ...lesson, rule: collapseWhitespace(rule) }, listWordingHashes(lesson));
}

export function approveLesson(lesson: Lesson, now: number): Lesson {
  if (lesson.enforce && !lesson.trigger && !lesson.tool)
    throw new UserError("An enforced lesson needs a --trigger or a --tool, which say what calls it stops.");
  const approvedAt = lesson.approvedAt ?? now;
  return requireScreened({ ...lesson, state: "approved", approvedAt, snoozedUntil: undefined });
}

export function rejectLesson(lesson: Lesson): Lesson {
  return { ...lesson, state: "rejected", approvedAt: undefined, snoozedUntil: undefined };
}

export function snoozeLesson(lesson: Lesson, until: number): Lesson {
  return { ...lesson, state: "snoozed", approvedAt: undefined, snoozedUntil: until };
}

/** `lesson` keeps its text, state and scope. */
export function mergeLesson(lesson: Lesson, other: Lesson): Lesson {
  const merged = [...(lesson.merged ?? []), other.id, ...(other.merged ?? [])];
  const joined = mergeEvidence({ ...lesson, merged }, other.evidence, other.olderSessions);
  return recordWordings(joined, [...listWordingHashes(lesson), ...listWordingHashes(other)]);
}

/** Rejects a change that takes the always-on lessons over budget. A change that shrinks them is always allowed. */
export function checkAlwaysOnBudget(before: readonly Lesson[], after: readonly Lesson[]): void {
  const listAlwaysOn = (lessons: readonly Lesson[]) =>
    lessons.filter((each) => each.alwaysOn && each.state === "approved");
  const [was, is] = [listAlwaysOn(before), listAlwaysOn(after)];
  if (fitsBudget(is) || (is.length <= was.length && countRuleCharacters(is) <= countRuleCharacters(was))) return;
  const formatSize = (lessons: number, characters: number) =>
    `${pluralize(lessons, "lesson")} and ${formatNumber(characters)} characters`;
  throw new UserError(
    `Always-on lessons are limited to ${formatSize(ALWAYS_ON.lessons, ALWAYS_ON.characters)}, and this would make ${formatSize(is.length, countRuleCharacters(is))}. ` +
      "Nothing was changed. Find one with ah lesson list -a, and turn that off: ah lesson approve ID --no-always-on",
  );
}
