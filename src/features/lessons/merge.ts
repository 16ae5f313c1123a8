import type { CommandContext } from "../../command/command-context.ts";
import type { Result } from "../../command/result.ts";
import { getVaultFolder } from "../../config/context.ts";
import { createScopeRules } from "../../config/same-folder.ts";
import { isSameScope } from "../../insights/lessons/serving.ts";
import type { Lesson, ScopeRules } from "../../model/lesson.ts";
import { UserError } from "../../model/user-error.ts";
import { changeLessons } from "../../vault/lessons.ts";
import type { LessonValues } from "./options.ts";
import { toLessonRows } from "./rows.ts";
import { checkAlwaysOnBudget, mergeLesson, rewordLesson } from "./rules/decisions.ts";
import { resolveLessonIds } from "./select.ts";

/** Explains why agents would lose an approved lesson if it were merged into `first`. */
function describeMergeLoss(first: Lesson, other: Lesson, rules: ScopeRules): string | null {
  if (other.state !== "approved") return null;
  if (first.state !== "approved") return "is not approved";
  if (first.scope.kind !== "everywhere" && !isSameScope(first.scope, other.scope, rules)) return "has another scope";
  const lacked = (["tool", "trigger", "alwaysOn", "enforce"] as const).some(
    (key) => other[key] && other[key] !== first[key],
  );
  if (lacked) return "lacks its tool, trigger or flags";
  const narrower = (other.tool || other.trigger) && ((first.tool && !other.tool) || (first.trigger && !other.trigger));
  return narrower ? "fires on fewer calls" : null;
}

export async function runVerb({ words, as }: LessonValues, run: CommandContext): Promise<Result> {
  let kept: Lesson[] = [];
  await changeLessons(getVaultFolder(run.context), (lessons) => {
    const [first, ...others] = resolveLessonIds(lessons, words);
    if (!first || others.length === 0) throw new UserError("Name the lesson to keep, then those to merge into it.");
    for (const other of others) {
      const loss = describeMergeLoss(first, other, createScopeRules(run.context.settings.groups));
      if (loss)
        throw new UserError(
          `${other.id} is approved, and ${first.id} ${loss}. Name ${other.id} first, or reject it before merging.`,
        );
    }
    const merged = rewordLesson(others.reduce(mergeLesson, first), as);
    const after = lessons.flatMap((lesson) => (lesson === first ? merged : others.includes(lesson) ? [] : lesson));
    checkAlwaysOnBudget(lessons, after);
    kept = [merged];
    return after;
  });
  return toLessonRows(kept, run);
}
