import type { CommandContext } from "../../command/command-context.ts";
import type { Result } from "../../command/result.ts";
import { UserError } from "../../model/user-error.ts";
import { changeNamedLessons, parseLessonTraits } from "./change.ts";
import type { LessonValues } from "./options.ts";
import { toLessonRows } from "./rows.ts";
import { approveLesson, rewordLesson } from "./rules/decisions.ts";

export async function runVerb(values: LessonValues, run: CommandContext): Promise<Result> {
  const { as, words = [] } = values;
  if (as !== undefined && words.length > 1)
    throw new UserError("--as rewords one lesson. To join several: ah lesson merge");
  const traits = parseLessonTraits(values, run.context);
  const proposed = new Set<string>();
  const changed = await changeNamedLessons(run.context, words, (lesson) => {
    if (lesson.state !== "approved") proposed.add(lesson.id);
    return approveLesson(rewordLesson({ ...lesson, ...traits }, as), run.now);
  });
  for (const { id, enforce, alwaysOn } of changed.filter((lesson) => proposed.has(lesson.id))) {
    const noteFlag = (what: string, flag: string) =>
      run.note(`${id} came marked as ${what}. To remove that flag: ah lesson approve ${id} --no-${flag}`);
    if (enforce && !values.enforce) noteFlag("enforced, so the calls that it fires on need permission", "enforce");
    if (alwaysOn && !values.always_on) noteFlag("always-on, so it is served whatever the topic", "always-on");
  }
  return toLessonRows(changed, run);
}
