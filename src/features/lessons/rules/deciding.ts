/** Applies the user's decisions to lessons. */

import { withEvidence, wordingOf, wordingsOf } from "../../../insights/lessons/repeats.ts";
import { screenLesson } from "../../../insights/lessons/screening.ts";
import { ALWAYS_ON, charactersOf, fitsBudget } from "../../../insights/lessons/serving.ts";
import { counted, grouped } from "../../../model/amounts.ts";
import type { Lesson } from "../../../model/lesson.ts";
import { oneLine } from "../../../model/safe-text.ts";
import { UserError } from "../../../model/user-error.ts";

function screened(lesson: Lesson): Lesson {
  const reason = screenLesson(lesson);
  if (reason) throw new UserError(`The lesson ${reason}, so nothing was changed. Word it differently.`);
  return lesson;
}

function remembering(lesson: Lesson, earlier: readonly number[]): Lesson {
  const wordings = [...new Set(earlier)].filter((wording) => wording !== wordingOf(lesson.rule));
  return { ...lesson, wordings: wordings.length > 0 ? wordings : undefined };
}

export function reworded(lesson: Lesson, rule: string | undefined): Lesson {
  if (rule === undefined) return lesson;
  screened({ ...lesson, rule });
  return remembering({ ...lesson, rule: oneLine(rule) }, wordingsOf(lesson));
}

export function approved(lesson: Lesson, now: number): Lesson {
  if (lesson.enforce && !lesson.trigger && !lesson.tool)
    throw new UserError("An enforced lesson needs a --trigger or a --tool, which say what calls it stops.");
  return screened({ ...lesson, state: "approved", approvedAt: lesson.approvedAt ?? now, snoozedUntil: undefined });
}

export function rejected(lesson: Lesson): Lesson {
  return { ...lesson, state: "rejected", approvedAt: undefined, snoozedUntil: undefined };
}

export function snoozed(lesson: Lesson, until: number): Lesson {
  return { ...lesson, state: "snoozed", approvedAt: undefined, snoozedUntil: until };
}

/** `lesson` keeps its text, state and scope. */
export function absorbing(lesson: Lesson, other: Lesson): Lesson {
  const merged = [...(lesson.merged ?? []), other.id, ...(other.merged ?? [])];
  const joined = withEvidence({ ...lesson, merged }, other.evidence, other.olderSessions);
  return remembering(joined, [...wordingsOf(lesson), ...wordingsOf(other)]);
}

/** Rejects a change that takes the always-on lessons over budget. A change that shrinks them is always allowed. */
export function checkBudget(before: readonly Lesson[], after: readonly Lesson[]): void {
  const alwaysOn = (lessons: readonly Lesson[]) => lessons.filter((each) => each.alwaysOn && each.state === "approved");
  const [was, is] = [alwaysOn(before), alwaysOn(after)];
  if (fitsBudget(is) || (is.length <= was.length && charactersOf(is) <= charactersOf(was))) return;
  const size = (lessons: number, characters: number) =>
    `${counted(lessons, "lesson")} and ${grouped(characters)} characters`;
  throw new UserError(
    `Always-on lessons are limited to ${size(ALWAYS_ON.lessons, ALWAYS_ON.characters)}, and this would make ${size(is.length, charactersOf(is))}. ` +
      "Nothing was changed. Find one with ah lesson list -a, and turn that off: ah lesson approve ID --no-always-on",
  );
}
