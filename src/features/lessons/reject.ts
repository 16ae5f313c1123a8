import type { CommandContext } from "../../command/command-context.ts";
import type { Result } from "../../command/result.ts";
import { changeNamedLessons } from "./change.ts";
import type { LessonValues } from "./options.ts";
import { toLessonRows } from "./rows.ts";
import { rejectLesson } from "./rules/decisions.ts";

export async function runVerb({ words }: LessonValues, run: CommandContext): Promise<Result> {
  return toLessonRows(await changeNamedLessons(run.context, words, rejectLesson), run);
}
