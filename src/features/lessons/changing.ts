/** Helpers for the verbs that change lessons. */

import { exclude } from "../../command/options.ts";
import { type Context, vaultFolder } from "../../config/context.ts";
import type { Lesson } from "../../model/lesson.ts";
import { changeLessons } from "../../vault/lessons.ts";
import { lessonsNamed } from "./choosing.ts";
import type { LessonValues } from "./options.ts";
import { checkBudget } from "./rules/deciding.ts";
import { scopeGiven } from "./scope.ts";

/** Changes all of the named lessons or none, and returns the updated lessons. */
export async function changeNamed(
  context: Context,
  names: readonly string[] | undefined,
  change: (lesson: Lesson) => Lesson,
): Promise<Lesson[]> {
  let changed = new Map<Lesson, Lesson>();
  await changeLessons(vaultFolder(context), (lessons) => {
    changed = new Map(lessonsNamed(lessons, names).map((lesson) => [lesson, change(lesson)]));
    const after = lessons.map((lesson) => changed.get(lesson) ?? lesson);
    checkBudget(lessons, after);
    return after;
  });
  return [...changed.values()];
}

/** Returns the traits that the options set. An empty tool or trigger clears that trait. */
export function traitsGiven(values: LessonValues, context: Context): Partial<Lesson> {
  exclude(values, "always_on", ["no_always_on"]);
  exclude(values, "enforce", ["no_enforce"]);
  const scope = scopeGiven(values, context);
  return {
    ...(scope && { scope }),
    ...(values.tool !== undefined && { tool: values.tool.trim() || undefined }),
    ...(values.trigger !== undefined && { trigger: values.trigger.trim() ? values.trigger : undefined }),
    ...((values.always_on || values.no_always_on) && { alwaysOn: values.always_on || undefined }),
    ...((values.enforce || values.no_enforce) && { enforce: values.enforce || undefined }),
  };
}
