import { snoozed } from "../../insights/lessons/deciding.ts";
import { DAY } from "../../model/time-spec.ts";
import type { Run } from "../command.ts";
import type { Result } from "../result.ts";
import { changeNamed } from "./changing.ts";
import { type LessonValues, SNOOZE_DAYS } from "./options.ts";
import { lessonRows } from "./rows.ts";

export async function runVerb({ words, days = SNOOZE_DAYS }: LessonValues, run: Run): Promise<Result> {
  return lessonRows(await changeNamed(run.context, words, (lesson) => snoozed(lesson, run.now + days * DAY)), run);
}
