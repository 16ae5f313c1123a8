import type { Run } from "../../command/declare.ts";
import type { Result } from "../../command/result.ts";
import { UserError } from "../../model/user-error.ts";
import { changeNamed, traitsGiven } from "./changing.ts";
import type { LessonValues } from "./options.ts";
import { lessonRows } from "./rows.ts";
import { approved, reworded } from "./rules/deciding.ts";

export async function runVerb(values: LessonValues, run: Run): Promise<Result> {
  const { as, words = [] } = values;
  if (as !== undefined && words.length > 1)
    throw new UserError("--as rewords one lesson. To join several: ah lesson merge");
  const traits = traitsGiven(values, run.context);
  const proposed = new Set<string>();
  const changed = await changeNamed(run.context, words, (lesson) => {
    if (lesson.state !== "approved") proposed.add(lesson.id);
    return approved(reworded({ ...lesson, ...traits }, as), run.now);
  });
  for (const { id, enforce, alwaysOn } of changed.filter((lesson) => proposed.has(lesson.id))) {
    const tell = (what: string, flag: string) =>
      run.note(`${id} came marked as ${what}. To remove that flag: ah lesson approve ${id} --no-${flag}`);
    if (enforce && !values.enforce) tell("enforced, so the calls that it fires on need permission", "enforce");
    if (alwaysOn && !values.always_on) tell("always-on, so it is served whatever the topic", "always-on");
  }
  return lessonRows(changed, run);
}
