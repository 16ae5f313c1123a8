import type { Run } from "../../command/declare.ts";
import type { Result } from "../../command/result.ts";
import { vaultFolder } from "../../config/context.ts";
import type { Lesson } from "../../model/lesson.ts";
import { changeLessons } from "../../vault/lessons.ts";
import { lessonsNamed } from "./choosing.ts";
import type { LessonValues } from "./options.ts";
import { lessonRows } from "./rows.ts";

export async function runVerb({ words }: LessonValues, run: Run): Promise<Result> {
  let removed: Lesson[] = [];
  await changeLessons(vaultFolder(run.context), (lessons) => {
    removed = lessonsNamed(lessons, words);
    return lessons.filter((lesson) => !removed.includes(lesson));
  });
  const result = lessonRows(removed, run);
  return { ...result, rows: result.rows.map((row) => ({ ...row, state: "removed" })) };
}
