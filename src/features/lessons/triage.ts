/** What `ah lesson -i` offers, and how its decisions are saved. */

import { isDeepStrictEqual } from "node:util";
import type { Context } from "../../config/context.ts";
import { getLessonState, type Lesson, type LessonScope } from "../../model/lesson.ts";
import { DAY } from "../../model/time-spec.ts";
import { UserError } from "../../model/user-error.ts";
import { updateLessons } from "./change.ts";
import { type LessonValues, SNOOZE_DAYS } from "./options.ts";
import { approveLesson, rejectLesson, rewordLesson, snoozeLesson } from "./rules/decisions.ts";
import { getFolderScope } from "./scope.ts";
import { selectLessons } from "./select.ts";

export type LessonDecision =
  | Readonly<{ type: "approve"; rule?: string }>
  | Readonly<{ type: "reject" | "snooze" }>
  | Readonly<{ type: "scope"; scope: LessonScope }>
  | Readonly<{ type: "undo"; to: Lesson }>;

/** A lesson whose snooze has expired counts as a candidate. Those with the most evidence come first. */
export function listCandidateLessons(values: LessonValues, context: Context, now: number): Lesson[] {
  return selectLessons({ ...values, state: ["candidate"] }, context, now, [])
    .map((lesson): Lesson => ({ ...lesson, state: "candidate", snoozedUntil: undefined }))
    .sort((a, b) => b.evidence.length - a.evidence.length);
}

export function listOfferedScopes({ dir }: LessonValues, context: Context): LessonScope[] {
  const groups = Object.keys(context.settings.groups).map((name) => ({ kind: "group", name }) as const);
  return [getFolderScope(context, dir), ...groups, { kind: "everywhere" }];
}

function applyDecision(lesson: Lesson, decision: LessonDecision, now: number, days: number): Lesson {
  if (decision.type === "approve") return approveLesson(rewordLesson(lesson, decision.rule), now);
  if (decision.type === "scope") return { ...lesson, scope: decision.scope };
  if (decision.type === "undo") {
    const { rule, wordings, scope, state, approvedAt, snoozedUntil } = decision.to;
    return { ...lesson, rule, wordings, scope, state, approvedAt, snoozedUntil };
  }
  return decision.type === "reject" ? rejectLesson(lesson) : snoozeLesson(lesson, now + days * DAY);
}

function listComparedFields(lesson: Lesson, now: number): unknown[] {
  const { rule, scope, tool, trigger, alwaysOn, enforce } = lesson;
  return [getLessonState(lesson, now), rule, scope, tool, trigger, alwaysOn, enforce];
}

/** A decision applies only if the lesson is unchanged since it was shown. Evidence added since then is kept. */
export async function saveDecision(
  context: Context,
  shown: Lesson,
  decision: LessonDecision,
  days = SNOOZE_DAYS,
): Promise<Lesson> {
  const now = Date.now();
  const [saved = shown] = await updateLessons(context, (lessons) => {
    const held = lessons.find(({ id }) => id === shown.id);
    if (!held || !isDeepStrictEqual(listComparedFields(held, now), listComparedFields(shown, now)))
      throw new UserError(`Not saved: it was ${held ? "changed" : "removed"} elsewhere. Open the list again.`);
    const changed = applyDecision(held, decision, now, days);
    return { after: lessons.with(lessons.indexOf(held), changed), changed: [changed] };
  });
  return saved;
}
