/** What `ah lesson -i` offers, and how its decisions are saved. */
import { isDeepStrictEqual } from "node:util";
import { type Context, vaultFolder } from "../../config/context.ts";
import { type Lesson, type LessonScope, stateAt } from "../../model/lesson.ts";
import { DAY } from "../../model/time-spec.ts";
import { UserError } from "../../model/user-error.ts";
import { changeLessons } from "../../vault/lessons.ts";
import { chosenLessons } from "./choosing.ts";
import { type LessonValues, SNOOZE_DAYS } from "./options.ts";
import { approved, checkBudget, rejected, reworded, snoozed } from "./rules/deciding.ts";
import { scopeOfFolder } from "./scope.ts";

export type Decision =
  | Readonly<{ type: "approve"; rule?: string }>
  | Readonly<{ type: "reject" | "snooze" }>
  | Readonly<{ type: "scope"; scope: LessonScope }>
  | Readonly<{ type: "undo"; to: Lesson }>;

/** A lesson whose snooze has expired counts as a candidate. Those with the most evidence come first. */
export function candidatesOf(values: LessonValues, context: Context, now: number): Lesson[] {
  return chosenLessons({ ...values, state: ["candidate"] }, { context, now }, [])
    .map((lesson): Lesson => ({ ...lesson, state: "candidate", snoozedUntil: undefined }))
    .sort((a, b) => b.evidence.length - a.evidence.length);
}

export function scopesOffered({ dir }: LessonValues, context: Context): LessonScope[] {
  const groups = Object.keys(context.settings.groups).map((name) => ({ kind: "group", name }) as const);
  return [scopeOfFolder(context, dir), ...groups, { kind: "everywhere" }];
}

function after(lesson: Lesson, decision: Decision, now: number, days: number): Lesson {
  if (decision.type === "approve") return approved(reworded(lesson, decision.rule), now);
  if (decision.type === "scope") return { ...lesson, scope: decision.scope };
  if (decision.type === "undo") {
    const { rule, wordings, scope, state, approvedAt, snoozedUntil } = decision.to;
    return { ...lesson, rule, wordings, scope, state, approvedAt, snoozedUntil };
  }
  return decision.type === "reject" ? rejected(lesson) : snoozed(lesson, now + days * DAY);
}

function standing(lesson: Lesson, now: number): unknown[] {
  const { rule, scope, tool, trigger, alwaysOn, enforce } = lesson;
  return [stateAt(lesson, now), rule, scope, tool, trigger, alwaysOn, enforce];
}

/** A decision applies only if the lesson is unchanged since it was shown. Evidence added since then is kept. */
export async function decide(context: Context, shown: Lesson, decision: Decision, days = SNOOZE_DAYS): Promise<Lesson> {
  const now = Date.now();
  let changed = shown;
  await changeLessons(vaultFolder(context), (lessons) => {
    const held = lessons.find(({ id }) => id === shown.id);
    if (!held || !isDeepStrictEqual(standing(held, now), standing(shown, now)))
      throw new UserError(`Not saved: it was ${held ? "changed" : "removed"} elsewhere. Open the list again.`);
    changed = after(held, decision, now, days);
    const all = lessons.with(lessons.indexOf(held), changed);
    checkBudget(lessons, all);
    return all;
  });
  return changed;
}
