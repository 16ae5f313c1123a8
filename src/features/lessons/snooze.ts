import type { Run } from "../../command/declare.ts";
import type { Result } from "../../command/result.ts";
import { DAY } from "../../model/time-spec.ts";
import { changeNamed } from "./changing.ts";
import { type LessonValues, SNOOZE_DAYS } from "./options.ts";
import { lessonRows } from "./rows.ts";
import { snoozed } from "./rules/deciding.ts";

export async function runVerb({ words, days = SNOOZE_DAYS }: LessonValues, run: Run): Promise<Result> {
  return lessonRows(await changeNamed(run.context, words, (lesson) => snoozed(lesson, run.now + days * DAY)), run);
}
