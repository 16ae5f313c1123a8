import type { Run } from "../../command/declare.ts";
import type { Result } from "../../command/result.ts";
import { changeNamed } from "./changing.ts";
import type { LessonValues } from "./options.ts";
import { lessonRows } from "./rows.ts";
import { rejected } from "./rules/deciding.ts";

export async function runVerb({ words }: LessonValues, run: Run): Promise<Result> {
  return lessonRows(await changeNamed(run.context, words, rejected), run);
}
