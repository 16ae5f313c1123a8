import type { CommandContext } from "../../command/command-context.ts";
import type { Result } from "../../command/result.ts";
import { getVaultFolder } from "../../config/context.ts";
import type { Lesson } from "../../model/lesson.ts";
import { changeLessons } from "../../vault/lessons.ts";
import type { LessonValues } from "./options.ts";
import { toLessonRows } from "./rows.ts";
import { resolveLessonIds } from "./select.ts";

export async function runVerb({ words }: LessonValues, run: CommandContext): Promise<Result> {
  let removed: Lesson[] = [];
  await changeLessons(getVaultFolder(run.context), (lessons) => {
    removed = resolveLessonIds(lessons, words);
    return lessons.filter((lesson) => !removed.includes(lesson));
  });
  const result = toLessonRows(removed, run);
  return { ...result, rows: result.rows.map((row) => ({ ...row, state: "removed" })) };
}
