import type { Run } from "../../command/declare.ts";
import type { Result } from "../../command/result.ts";
import { vaultFolder } from "../../config/context.ts";
import { createScopeRules } from "../../config/same-folder.ts";
import { wordingOf } from "../../insights/lessons/repeats.ts";
import { isSameScope } from "../../insights/lessons/serving.ts";
import { type Lesson, type Proposal, stateAt } from "../../model/lesson.ts";
import { UserError } from "../../model/user-error.ts";
import { changeLessons, newLessonId, propose } from "../../vault/lessons.ts";
import { traitsGiven } from "./changing.ts";
import type { LessonValues } from "./options.ts";
import { lessonRows } from "./rows.ts";
import { approved, checkBudget, reworded } from "./rules/deciding.ts";
import { scopeOfFolder } from "./scope.ts";

const UNASKED = { tool: undefined, trigger: undefined, alwaysOn: undefined, enforce: undefined };

async function addCandidate(proposal: Proposal, run: Run): Promise<Result> {
  const { context, now } = run;
  const [result] = await propose(vaultFolder(context), [proposal], { now, groups: context.settings.groups });
  if (!result || result.outcome === "refused")
    throw new UserError(`The lesson ${result?.reason ?? "is empty"}, so it was not recorded.`);
  if (stateAt(result.lesson, now) === "candidate")
    run.note(`An agent's lesson is a candidate until the user runs: ah lesson approve ${result.lesson.id}`);
  return lessonRows([result.lesson], run);
}

export async function runVerb(values: LessonValues, run: Run): Promise<Result> {
  const { context, now } = run;
  const { rule } = values;
  if (rule === undefined) throw new UserError('Give the rule: ah lesson add --rule "Use pnpm, not npm"');
  const traits = traitsGiven(values, context);
  const scope = traits.scope ?? scopeOfFolder(context);
  if (context.audience?.model) return addCandidate({ ...traits, rule, scope, origin: "agent", evidence: [] }, run);
  const isSame = (held: Lesson) =>
    isSameScope(held.scope, scope, createScopeRules(context.settings.groups)) &&
    wordingOf(held.rule) === wordingOf(rule) &&
    (["tool", "trigger"] as const).every((key) => !held[key] || !traits[key] || held[key] === traits[key]);
  let added: Lesson[] = [];
  await changeLessons(vaultFolder(context), (lessons) => {
    const held = lessons.find(isSame);
    const id = newLessonId((each) => lessons.some((lesson) => lesson.id === each));
    const fresh: Lesson = { id, rule, scope, state: "candidate", origin: "person", evidence: [], createdAt: now };
    // Traits from an unapproved proposal are dropped, since the user did not type them.
    const base = held?.state === "approved" ? held : { ...(held ?? fresh), ...UNASKED };
    const lesson = approved(reworded({ ...base, ...traits }, rule), now);
    const after = held ? lessons.with(lessons.indexOf(held), lesson) : [...lessons, lesson];
    checkBudget(lessons, after);
    added = [lesson];
    return after;
  });
  return lessonRows(added, run);
}
