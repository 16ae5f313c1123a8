import { rejected } from "../../insights/lessons/deciding.ts";
import type { Run } from "../command.ts";
import type { Result } from "../result.ts";
import { changeNamed } from "./changing.ts";
import type { LessonValues } from "./options.ts";
import { lessonRows } from "./rows.ts";

export async function runVerb({ words }: LessonValues, run: Run): Promise<Result> {
  return lessonRows(await changeNamed(run.context, words, rejected), run);
}
