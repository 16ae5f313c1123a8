import type { CommandContext } from "../../command/command-context.ts";
import type { Result } from "../../command/result.ts";
import { DAY } from "../../model/time-spec.ts";
import { changeNamedLessons } from "./change.ts";
import { type LessonValues, SNOOZE_DAYS } from "./options.ts";
import { toLessonRows } from "./rows.ts";
import { snoozeLesson } from "./rules/decisions.ts";

export async function runVerb({ words, days = SNOOZE_DAYS }: LessonValues, run: CommandContext): Promise<Result> {
  return toLessonRows(
    await changeNamedLessons(run.context, words, (lesson) => snoozeLesson(lesson, run.now + days * DAY)),
    run,
  );
}
