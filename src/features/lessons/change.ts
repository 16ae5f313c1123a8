/** Helpers for the verbs that change lessons. */

import { refuseTogether } from "../../command/options.ts";
import { type Context, getVaultFolder } from "../../config/context.ts";
import type { Lesson } from "../../model/lesson.ts";
import { changeLessons } from "../../vault/lessons.ts";
import type { LessonValues } from "./options.ts";
import { checkAlwaysOnBudget } from "./rules/decisions.ts";
import { parseLessonScope } from "./scope.ts";
import { resolveLessonIds } from "./select.ts";

/** Changes all of the named lessons or none, and returns the updated lessons. */
export async function changeNamedLessons(
  context: Context,
  names: readonly string[] | undefined,
  change: (lesson: Lesson) => Lesson,
): Promise<Lesson[]> {
  let changed = new Map<Lesson, Lesson>();
  await changeLessons(getVaultFolder(context), (lessons) => {
    changed = new Map(resolveLessonIds(lessons, names).map((lesson) => [lesson, change(lesson)]));
    const after = lessons.map((lesson) => changed.get(lesson) ?? lesson);
    checkAlwaysOnBudget(lessons, after);
    return after;
  });
  return [...changed.values()];
}

/** Returns the traits that the options set. An empty tool or trigger clears that trait. */
export function parseLessonTraits(values: LessonValues, context: Context): Partial<Lesson> {
  refuseTogether(values, "always_on", ["no_always_on"]);
  refuseTogether(values, "enforce", ["no_enforce"]);
  const scope = parseLessonScope(values, context);
  return {
    ...(scope && { scope }),
    ...(values.tool !== undefined && { tool: values.tool.trim() || undefined }),
    ...(values.trigger !== undefined && { trigger: values.trigger.trim() ? values.trigger : undefined }),
    ...((values.always_on || values.no_always_on) && { alwaysOn: values.always_on || undefined }),
    ...((values.enforce || values.no_enforce) && { enforce: values.enforce || undefined }),
  };
}
