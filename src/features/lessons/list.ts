import type { CommandContext } from "../../command/command-context.ts";
import { refuseTogether } from "../../command/options.ts";
import type { Result } from "../../command/result.ts";
import { mayServe, selectLessonsToServe } from "../../insights/lessons/serving.ts";
import type { LessonValues } from "./options.ts";
import { toLessonRows } from "./rows.ts";
import { selectLessons } from "./select.ts";
import { dropWithheldLessons } from "./withheld.ts";

export async function runVerb(values: LessonValues, run: CommandContext): Promise<Result> {
  refuseTogether(values, "topic", ["state"]);
  const { topic } = values;
  const chosen = await dropWithheldLessons(selectLessons(values, run, ["approved", "candidate"]), run);
  for (const { id } of chosen.filter((lesson) => lesson.state === "approved" && !mayServe(lesson)))
    run.note(`${id} fails screening, so it reaches no agent. Reword it: ah lesson approve ${id} --as TEXT`);
  if (chosen.length === 0)
    run.note(
      values.all
        ? "No such lessons. Add one: ah lesson add --rule TEXT"
        : "No such lessons here. -a lists every scope.",
    );
  return toLessonRows(topic === undefined ? chosen : selectLessonsToServe(chosen, null, { topic }), run);
}
