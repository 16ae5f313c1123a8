/** `ah lesson -i`. */
import { runTriage } from "../../browser/triage.ts";
import { requirePerson } from "../../command/command-context.ts";
import type { Command } from "../../command/declaration.ts";
import { type AnyValues, checkValues, refuseTogether } from "../../command/options.ts";
import type { Context } from "../../config/context.ts";
import type { LessonValues } from "../../features/lessons/options.ts";
import { listCandidateLessons, listOfferedScopes, saveDecision } from "../../features/lessons/triage.ts";
import { LESSON_STATES } from "../../model/lesson.ts";
import { UserError } from "../../model/user-error.ts";
import { warn } from "../streams.ts";

const TRIAGE_OPTIONS = ["verb", "words", "all", "dir", "group", "everywhere", "days"];

export async function runLessonTriage({ options, formats }: Command, given: AnyValues, context: Context) {
  requirePerson(context, "Approving or rejecting a lesson");
  if ((given.verb ?? "list") !== "list") throw new UserError("-i takes no verb. Run: ah lesson -i");
  const others = Object.keys(options).filter((name) => !TRIAGE_OPTIONS.includes(name));
  refuseTogether(given, "interactive", [...others, ...formats]);
  const own = Object.fromEntries(Object.entries(given).filter(([name]) => TRIAGE_OPTIONS.includes(name)));
  checkValues(options, own);
  const values = own as LessonValues;
  const candidates = listCandidateLessons(values, context, Date.now());
  if (candidates.length === 0) {
    warn(values.all ? "There are no candidates." : "There are no candidates here. -a takes every scope.");
    return 0;
  }
  const left = await runTriage(context, candidates, listOfferedScopes(values, context), (shown, decision) =>
    saveDecision(context, shown, decision, values.days),
  );
  const counts = LESSON_STATES.flatMap((state) => {
    const count = left.filter((lesson) => lesson.state === state).length;
    return count === 0 ? [] : `${count} ${state === "candidate" ? "left to decide" : state}`;
  });
  warn(`${counts.join(", ")}.`);
  return 0;
}
