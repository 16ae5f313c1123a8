/** The verbs that add, decide on, merge and remove lessons. */

import type { CommandContext } from "../../command/command-context.ts";
import { refuseTogether } from "../../command/options.ts";
import type { Result } from "../../command/result.ts";
import { type Context, getVaultFolder } from "../../config/context.ts";
import { createScopeRules } from "../../config/same-folder.ts";
import { hashWording } from "../../insights/lessons/duplicates.ts";
import { isSameScope } from "../../insights/lessons/serving.ts";
import type { Lesson } from "../../model/lesson.ts";
import { getLessonState, type LessonProposal, type ScopeRules } from "../../model/lesson.ts";
import { DAY } from "../../model/time-spec.ts";
import { UserError } from "../../model/user-error.ts";
import { changeLessons, createLessonId, proposeLessons } from "../../vault/lessons.ts";
import type { LessonValues } from "./options.ts";
import { SNOOZE_DAYS } from "./options.ts";
import { toLessonRows } from "./rows.ts";
import {
  approveLesson,
  checkAlwaysOnBudget,
  mergeLesson,
  rejectLesson,
  rewordLesson,
  snoozeLesson,
} from "./rules/decisions.ts";
import { getFolderScope, parseLessonScope } from "./scope.ts";
import { resolveLessonIds } from "./select.ts";

/** Saves `after`, unless it takes the always-on lessons over budget, and returns `changed`. */
export async function updateLessons(
  context: Context,
  update: (lessons: Lesson[]) => { after: Lesson[]; changed: Lesson[] },
): Promise<Lesson[]> {
  let result: Lesson[] = [];
  await changeLessons(getVaultFolder(context), (lessons) => {
    const { after, changed } = update(lessons);
    checkAlwaysOnBudget(lessons, after);
    result = changed;
    return after;
  });
  return result;
}

/** Changes all of the named lessons or none, and returns the updated lessons. */
function changeNamed(context: Context, { words }: LessonValues, change: (lesson: Lesson) => Lesson): Promise<Lesson[]> {
  return updateLessons(context, (lessons) => {
    const changed = new Map(resolveLessonIds(lessons, words).map((lesson) => [lesson, change(lesson)]));
    return { after: lessons.map((lesson) => changed.get(lesson) ?? lesson), changed: [...changed.values()] };
  });
}

/** Returns the traits that the options set. An empty tool or trigger clears that trait. */
function parseLessonTraits(values: LessonValues, context: Context): Partial<Lesson> {
  refuseTogether(values, "always_on", ["no_always_on"]);
  refuseTogether(values, "enforce", ["no_enforce"]);
  const scope = parseLessonScope(values, context);
  return {
    ...(scope && { scope }),
    ...(values.tool !== undefined && { tool: values.tool.trim() || undefined }),
    ...(values.trigger !== undefined && { trigger: values.trigger.trim() ? values.trigger : undefined }),
    ...((values.always_on || values.no_always_on) && { alwaysOn: values.always_on || undefined }),
    ...((values.enforce || values.no_enforce) && { enforce: values.enforce || undefined }),
  };
}

const CLEARED_TRAITS = { tool: undefined, trigger: undefined, alwaysOn: undefined, enforce: undefined };

export const createRefusal = (reason: string) => new UserError(`The lesson ${reason}, so it was not recorded.`);

/** Records an agent's lesson as a candidate, unless it is known already. */
export async function proposeLesson(proposal: LessonProposal, { context, now }: CommandContext) {
  const [result] = await proposeLessons(getVaultFolder(context), [proposal], { now, groups: context.settings.groups });
  if (!result || result.outcome === "refused") throw createRefusal(result?.reason ?? "is empty");
  return result;
}

export async function runAdd(values: LessonValues, run: CommandContext): Promise<Result> {
  const { context, now } = run;
  const { rule } = values;
  if (rule === undefined) throw new UserError('Give the rule: ah lesson add --rule "Use pnpm, not npm"');
  const traits = parseLessonTraits(values, context);
  const scope = traits.scope ?? getFolderScope(context);
  if (context.audience?.model) {
    const { lesson } = await proposeLesson({ ...traits, rule, scope, origin: "agent", evidence: [] }, run);
    if (getLessonState(lesson, now) === "candidate")
      run.note(`An agent's lesson is a candidate until the user runs: ah lesson approve ${lesson.id}`);
    return toLessonRows([lesson], run);
  }
  const isSame = (held: Lesson) =>
    isSameScope(held.scope, scope, createScopeRules(context.settings.groups)) &&
    hashWording(held.rule) === hashWording(rule) &&
    (["tool", "trigger"] as const).every((key) => !held[key] || !traits[key] || held[key] === traits[key]);
  const added = await updateLessons(context, (lessons) => {
    const held = lessons.find(isSame);
    const id = createLessonId((each) => lessons.some((lesson) => lesson.id === each));
    const fresh: Lesson = { id, rule, scope, state: "candidate", origin: "person", evidence: [], createdAt: now };
    // Traits from an unapproved proposal are dropped, since the user did not type them.
    const base = held?.state === "approved" ? held : { ...(held ?? fresh), ...CLEARED_TRAITS };
    const lesson = approveLesson(rewordLesson({ ...base, ...traits }, rule), now);
    return { after: held ? lessons.with(lessons.indexOf(held), lesson) : [...lessons, lesson], changed: [lesson] };
  });
  return toLessonRows(added, run);
}

export async function runApprove(values: LessonValues, run: CommandContext): Promise<Result> {
  const { as, words = [] } = values;
  if (as !== undefined && words.length > 1)
    throw new UserError("--as rewords one lesson. To join several: ah lesson merge");
  const traits = parseLessonTraits(values, run.context);
  const proposed = new Set<string>();
  const changed = await changeNamed(run.context, values, (lesson) => {
    if (lesson.state !== "approved") proposed.add(lesson.id);
    return approveLesson(rewordLesson({ ...lesson, ...traits }, as), run.now);
  });
  for (const { id, enforce, alwaysOn } of changed.filter((lesson) => proposed.has(lesson.id))) {
    const noteFlag = (what: string, flag: string) =>
      run.note(`${id} came marked as ${what}. To remove that flag: ah lesson approve ${id} --no-${flag}`);
    if (enforce && !values.enforce) noteFlag("enforced, so the calls that it fires on need permission", "enforce");
    if (alwaysOn && !values.always_on) noteFlag("always-on, so it is served whatever the topic", "always-on");
  }
  return toLessonRows(changed, run);
}

export async function runReject(values: LessonValues, run: CommandContext): Promise<Result> {
  return toLessonRows(await changeNamed(run.context, values, rejectLesson), run);
}

export async function runSnooze(values: LessonValues, run: CommandContext): Promise<Result> {
  const until = run.now + (values.days ?? SNOOZE_DAYS) * DAY;
  return toLessonRows(await changeNamed(run.context, values, (lesson) => snoozeLesson(lesson, until)), run);
}

/** Explains why agents would lose an approved lesson if it were merged into `first`. */
function describeMergeLoss(first: Lesson, other: Lesson, rules: ScopeRules): string | null {
  if (other.state !== "approved") return null;
  if (first.state !== "approved") return "is not approved";
  if (first.scope.kind !== "everywhere" && !isSameScope(first.scope, other.scope, rules)) return "has another scope";
  const lacked = (["tool", "trigger", "alwaysOn", "enforce"] as const).some(
    (key) => other[key] && other[key] !== first[key],
  );
  if (lacked) return "lacks its tool, trigger or flags";
  const narrower = (other.tool || other.trigger) && ((first.tool && !other.tool) || (first.trigger && !other.trigger));
  return narrower ? "fires on fewer calls" : null;
}

export async function runMerge({ words, as }: LessonValues, run: CommandContext): Promise<Result> {
  const kept = await updateLessons(run.context, (lessons) => {
    const [first, ...others] = resolveLessonIds(lessons, words);
    if (!first || others.length === 0) throw new UserError("Name the lesson to keep, then those to merge into it.");
    for (const other of others) {
      const loss = describeMergeLoss(first, other, createScopeRules(run.context.settings.groups));
      if (loss)
        throw new UserError(
          `${other.id} is approved, and ${first.id} ${loss}. Name ${other.id} first, or reject it before merging.`,
        );
    }
    const merged = rewordLesson(others.reduce(mergeLesson, first), as);
    const after = lessons.flatMap((lesson) => (lesson === first ? merged : others.includes(lesson) ? [] : lesson));
    return { after, changed: [merged] };
  });
  return toLessonRows(kept, run);
}

export async function runRemove({ words }: LessonValues, run: CommandContext): Promise<Result> {
  const removed = await updateLessons(run.context, (lessons) => {
    const changed = resolveLessonIds(lessons, words);
    return { after: lessons.filter((lesson) => !changed.includes(lesson)), changed };
  });
  const result = toLessonRows(removed, run);
  return { ...result, rows: result.rows.map((row) => ({ ...row, state: "removed" })) };
}
