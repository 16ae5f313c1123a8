/** Which lessons a verb works on. */

import type { CommandContext } from "../../command/command-context.ts";
import { type Context, getVaultFolder } from "../../config/context.ts";
import { appliesTo, isSameScope } from "../../insights/lessons/serving.ts";
import { getLessonState, type Lesson, type LessonState } from "../../model/lesson.ts";
import { UserError } from "../../model/user-error.ts";
import { readLessons } from "../../vault/lessons.ts";
import type { LessonValues } from "./options.ts";
import { parseLessonScope, resolveScopePlace } from "./scope.ts";

export function resolveLessonIds(lessons: readonly Lesson[], names: readonly string[] = []): Lesson[] {
  if (names.length === 0) throw new UserError("Name a lesson by its id. ah lesson list shows them.");
  const named = names.map((name) => {
    const [found, ...others] = lessons.filter(({ id }) => name !== "" && id.startsWith(name.toLowerCase()));
    if (!found) throw new UserError(`No lesson has the id '${name}'. ah lesson list -a shows them all.`);
    if (others.length > 0)
      throw new UserError(`${others.length + 1} lessons' ids start with '${name}'. Type more of it.`);
    return found;
  });
  return [...new Set(named)];
}

/** Returns the named lessons, or else those in scope. `usual` lists the states to use if no ids or states are given. */
export function selectLessons(values: LessonValues, context: Context, now: number, usual: LessonState[]): Lesson[] {
  const lessons = readLessons(getVaultFolder(context));
  const [given, place] = [parseLessonScope(values, context), resolveScopePlace(context, values.dir)];
  const states: readonly string[] | undefined = values.state ?? (values.words ? undefined : usual);
  const isInScope = ({ scope }: Lesson) => {
    if (given && given.kind !== "repository") return isSameScope(scope, given, place.rules);
    return values.all || (values.words && !given) || appliesTo(scope, place);
  };
  return (values.words ? resolveLessonIds(lessons, values.words) : lessons).filter(
    (lesson) => isInScope(lesson) && (states?.includes(getLessonState(lesson, now)) ?? true),
  );
}

/** A mined lesson quotes its sessions, so the privacy rules for those sessions apply to it. */
const isQuotation = ({ state, evidence }: Lesson) => state !== "approved" && evidence.some(({ session }) => session);

/** Drops unapproved lessons that come only from sessions that are withheld from the audience. */
export async function dropWithheldLessons(lessons: readonly Lesson[], run: CommandContext): Promise<readonly Lesson[]> {
  if (!run.context.audience?.model || !lessons.some(isQuotation)) return lessons;
  const withheld = new Set((await run.history()).catalog.withheld.map(({ key }) => key));
  return lessons.filter(
    (lesson) => !isQuotation(lesson) || !lesson.evidence.every(({ session = "" }) => withheld.has(session)),
  );
}
