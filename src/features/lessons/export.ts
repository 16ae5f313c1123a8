import type { Run } from "../../command/declare.ts";
import { outPath, STANDARD_OUTPUT, saveOut } from "../../command/out-file.ts";
import type { Result } from "../../command/result.ts";
import { isSameFolder } from "../../config/same-folder.ts";
import { counted } from "../../model/amounts.ts";
import { span } from "../../model/line.ts";
import { UserError } from "../../model/user-error.ts";
import { chosenLessons } from "./choosing.ts";
import type { LessonValues } from "./options.ts";
import { writeBundle } from "./rules/bundle.ts";
import { placeOf } from "./scope.ts";
import { dropWithheldLessons } from "./served.ts";

export async function runVerb(values: LessonValues, run: Run): Promise<Result> {
  const { host } = run.context;
  const lessons = await dropWithheldLessons(chosenLessons(values, run, ["approved"]), run);
  if (lessons.length === 0)
    throw new UserError("There are no such lessons to export. ah lesson list -a shows them all.");
  const { folder, repository } = placeOf(run.context, values.dir);
  // The output is pure ASCII, so that no shell re-encodes it when it is redirected.
  const isHere = (path: string) => !values.all && isSameFolder(path, repository ?? folder);
  const bundle = writeBundle(lessons, host.home, isHere).replace(
    /[\x7f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  if (values.out === undefined || values.out === STANDARD_OUTPUT)
    return { type: "document", data: JSON.parse(bundle), lines: bundle.split("\n").map((line) => [span(line)]) };
  const path = outPath(values.out, "lessons.json", host);
  // An earlier bundle may have been edited since, so it is not replaced.
  saveOut(path, `${bundle}\n`);
  const said = `Wrote ${counted(lessons.length, "lesson")} to ${path}.`;
  return { type: "document", data: { path, lessons: lessons.length }, lines: [[span(said)]] };
}
