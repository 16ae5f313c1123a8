import type { CommandContext } from "../../command/command-context.ts";
import type { Result } from "../../command/result.ts";
import { getVaultFolder } from "../../config/context.ts";
import { createScopeRules } from "../../config/same-folder.ts";
import { hashWording } from "../../insights/lessons/duplicates.ts";
import { isSameScope } from "../../insights/lessons/serving.ts";
import { getLessonState, type Lesson, type LessonProposal } from "../../model/lesson.ts";
import { UserError } from "../../model/user-error.ts";
import { changeLessons, createLessonId, proposeLessons } from "../../vault/lessons.ts";
import { parseLessonTraits } from "./change.ts";
import type { LessonValues } from "./options.ts";
import { toLessonRows } from "./rows.ts";
import { approveLesson, checkAlwaysOnBudget, rewordLesson } from "./rules/decisions.ts";
import { getFolderScope } from "./scope.ts";

const CLEARED_TRAITS = { tool: undefined, trigger: undefined, alwaysOn: undefined, enforce: undefined };

async function addCandidate(proposal: LessonProposal, run: CommandContext): Promise<Result> {
  const { context, now } = run;
  const [result] = await proposeLessons(getVaultFolder(context), [proposal], { now, groups: context.settings.groups });
  if (!result || result.outcome === "refused")
    throw new UserError(`The lesson ${result?.reason ?? "is empty"}, so it was not recorded.`);
  if (getLessonState(result.lesson, now) === "candidate")
    run.note(`An agent's lesson is a candidate until the user runs: ah lesson approve ${result.lesson.id}`);
  return toLessonRows([result.lesson], run);
}

export async function runVerb(values: LessonValues, run: CommandContext): Promise<Result> {
  const { context, now } = run;
  const { rule } = values;
  if (rule === undefined) throw new UserError('Give the rule: ah lesson add --rule "Use pnpm, not npm"');
  const traits = parseLessonTraits(values, context);
  const scope = traits.scope ?? getFolderScope(context);
  if (context.audience?.model) return addCandidate({ ...traits, rule, scope, origin: "agent", evidence: [] }, run);
  const isSame = (held: Lesson) =>
    isSameScope(held.scope, scope, createScopeRules(context.settings.groups)) &&
    hashWording(held.rule) === hashWording(rule) &&
    (["tool", "trigger"] as const).every((key) => !held[key] || !traits[key] || held[key] === traits[key]);
  let added: Lesson[] = [];
  await changeLessons(getVaultFolder(context), (lessons) => {
    const held = lessons.find(isSame);
    const id = createLessonId((each) => lessons.some((lesson) => lesson.id === each));
    const fresh: Lesson = { id, rule, scope, state: "candidate", origin: "person", evidence: [], createdAt: now };
    // Traits from an unapproved proposal are dropped, since the user did not type them.
    const base = held?.state === "approved" ? held : { ...(held ?? fresh), ...CLEARED_TRAITS };
    const lesson = approveLesson(rewordLesson({ ...base, ...traits }, rule), now);
    const after = held ? lessons.with(lessons.indexOf(held), lesson) : [...lessons, lesson];
    checkAlwaysOnBudget(lessons, after);
    added = [lesson];
    return after;
  });
  return toLessonRows(added, run);
}
