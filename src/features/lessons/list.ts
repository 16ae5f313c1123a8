import type { Run } from "../../command/declare.ts";
import { exclude } from "../../command/options.ts";
import type { Result } from "../../command/result.ts";
import { lessonsFor, mayServe } from "../../insights/lessons/serving.ts";
import { chosenLessons } from "./choosing.ts";
import type { LessonValues } from "./options.ts";
import { lessonRows } from "./rows.ts";
import { dropWithheldLessons } from "./served.ts";

export async function runVerb(values: LessonValues, run: Run): Promise<Result> {
  exclude(values, "topic", ["state"]);
  const { topic } = values;
  const chosen = await dropWithheldLessons(chosenLessons(values, run, ["approved", "candidate"]), run);
  for (const { id } of chosen.filter((lesson) => lesson.state === "approved" && !mayServe(lesson)))
    run.note(`${id} fails screening, so it reaches no agent. Reword it: ah lesson approve ${id} --as TEXT`);
  if (chosen.length === 0)
    run.note(
      values.all
        ? "No such lessons. Add one: ah lesson add --rule TEXT"
        : "No such lessons here. -a lists every scope.",
    );
  return lessonRows(topic === undefined ? chosen : lessonsFor(chosen, null, { topic }), run);
}
