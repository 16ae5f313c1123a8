import { approved, reworded } from "../../insights/lessons/deciding.ts";
import { UserError } from "../../model/user-error.ts";
import type { Run } from "../command.ts";
import type { Result } from "../result.ts";
import { changeNamed, traitsGiven } from "./changing.ts";
import type { LessonValues } from "./options.ts";
import { lessonRows } from "./rows.ts";

export async function runVerb(values: LessonValues, run: Run): Promise<Result> {
  const { as, words = [] } = values;
  if (as !== undefined && words.length > 1)
    throw new UserError("--as rewords one lesson. To join several: ah lesson merge");
  const traits = traitsGiven(values, run.context);
  const changed = await changeNamed(run.context, words, (lesson) =>
    approved(reworded({ ...lesson, ...traits }, as), run.now),
  );
  return lessonRows(changed, run);
}
