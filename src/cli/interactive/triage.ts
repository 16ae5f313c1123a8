/** `ah lesson -i`. */
import { runTriage } from "../../browser/triage.ts";
import type { Command } from "../../command/declaration.ts";
import { requirePerson } from "../../command/declare.ts";
import { type AnyValues, checkValues, exclude } from "../../command/options.ts";
import type { Context } from "../../config/context.ts";
import type { LessonValues } from "../../features/lessons/options.ts";
import { candidatesOf, decide, scopesOffered } from "../../features/lessons/triage.ts";
import { LESSON_STATES } from "../../model/lesson.ts";
import { UserError } from "../../model/user-error.ts";
import { warn } from "../streams.ts";

const TAKEN = ["verb", "words", "all", "dir", "group", "everywhere", "days"];

export async function triage({ options, formats }: Command, given: AnyValues, context: Context): Promise<number> {
  requirePerson(context, "Approving or rejecting a lesson");
  if ((given.verb ?? "list") !== "list") throw new UserError("-i takes no verb. Run: ah lesson -i");
  exclude(given, "interactive", [...Object.keys(options).filter((name) => !TAKEN.includes(name)), ...formats]);
  const own = Object.fromEntries(Object.entries(given).filter(([name]) => TAKEN.includes(name)));
  checkValues(options, own);
  const values = own as LessonValues;
  const candidates = candidatesOf(values, context, Date.now());
  if (candidates.length === 0) {
    warn(values.all ? "There are no candidates." : "There are no candidates here. -a takes every scope.");
    return 0;
  }
  const left = await runTriage(context.host, candidates, scopesOffered(values, context), (shown, decision) =>
    decide(context, shown, decision, values.days),
  );
  const counts = LESSON_STATES.flatMap((state) => {
    const count = left.filter((lesson) => lesson.state === state).length;
    return count === 0 ? [] : `${count} ${state === "candidate" ? "left to decide" : state}`;
  });
  warn(`${counts.join(", ")}.`);
  return 0;
}
