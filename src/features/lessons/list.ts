/** The verbs that print lessons: as rows, or as a bundle. */

import type { CommandContext } from "../../command/command-context.ts";
import { refuseTogether } from "../../command/options.ts";
import { resolveOutPath, STANDARD_OUTPUT, saveOutFile } from "../../command/out-file.ts";
import type { Result } from "../../command/result.ts";
import { isSameFolder } from "../../config/same-folder.ts";
import { mayServe, selectLessonsToServe } from "../../insights/lessons/serving.ts";
import { pluralize } from "../../model/amounts.ts";
import { toSpan } from "../../model/line.ts";
import { UserError } from "../../model/user-error.ts";
import type { LessonValues } from "./options.ts";
import { toLessonRows } from "./rows.ts";
import { writeBundle } from "./rules/bundle.ts";
import { resolveScopePlace } from "./scope.ts";
import { dropWithheldLessons, selectLessons } from "./select.ts";

export async function runList(values: LessonValues, run: CommandContext): Promise<Result> {
  refuseTogether(values, "topic", ["state"]);
  const { topic } = values;
  const chosen = await dropWithheldLessons(selectLessons(values, run.context, run.now, ["approved", "candidate"]), run);
  for (const { id } of chosen.filter((lesson) => lesson.state === "approved" && !mayServe(lesson)))
    run.note(`${id} fails screening, so it reaches no agent. Reword it: ah lesson approve ${id} --as TEXT`);
  const advice = values.all ? ". Add one: ah lesson add --rule TEXT" : " here. -a lists every scope.";
  if (chosen.length === 0) run.note(`No such lessons${advice}`);
  return toLessonRows(topic === undefined ? chosen : selectLessonsToServe(chosen, null, { topic }), run);
}

export async function runExport(values: LessonValues, run: CommandContext): Promise<Result> {
  const { host } = run.context;
  const lessons = await dropWithheldLessons(selectLessons(values, run.context, run.now, ["approved"]), run);
  if (lessons.length === 0)
    throw new UserError("There are no such lessons to export. ah lesson list -a shows them all.");
  const { folder, repository } = resolveScopePlace(run.context, values.dir);
  const isHere = (path: string) => !values.all && isSameFolder(path, repository ?? folder);
  // The output is pure ASCII, so that no shell re-encodes it when it is redirected.
  const bundle = writeBundle(lessons, host.home, isHere).replace(
    /[\x7f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  if (values.out === undefined || values.out === STANDARD_OUTPUT)
    return { type: "document", data: JSON.parse(bundle), lines: bundle.split("\n").map((line) => [toSpan(line)]) };
  const path = resolveOutPath(values.out, "lessons.json", host);
  // An earlier bundle may have been edited since, so it is not replaced.
  saveOutFile(path, `${bundle}\n`);
  const said = `Wrote ${pluralize(lessons.length, "lesson")} to ${path}.`;
  return { type: "document", data: { path, lessons: lessons.length }, lines: [[toSpan(said)]] };
}
