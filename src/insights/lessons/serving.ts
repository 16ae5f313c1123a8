/** Which lessons reach an agent, and in what order. */

import type { Lesson, LessonScope, ScopeRules } from "../../model/lesson.ts";
import { normalize } from "../../model/normalize.ts";
import { screenLesson } from "./screening.ts";

export const ALWAYS_ON = { lessons: 20, characters: 2000 } as const;

/** Where an agent works. `repository` is the main checkout of the repository that holds `folder`. */
export type WorkLocation = Readonly<{ folder: string; repository: string | null; rules: ScopeRules }>;

export function appliesTo(scope: LessonScope, { folder, repository, rules }: WorkLocation): boolean {
  if (scope.kind === "everywhere") return true;
  if (scope.kind === "repository")
    return repository === null ? rules.isInFolder(folder, scope.path) : rules.isSameFolder(repository, scope.path);
  const { groups } = rules;
  const members = (Object.hasOwn(groups, scope.name) && groups[scope.name]) || [];
  return members.some((member) => [folder, repository ?? ""].some((path) => rules.isInFolderPattern(path, member)));
}

export function isSameScope(a: LessonScope, b: LessonScope, rules: ScopeRules): boolean {
  if (a.kind === "repository") return b.kind === "repository" && rules.isSameFolder(a.path, b.path);
  return a.kind === "group" ? b.kind === "group" && a.name === b.name : b.kind === "everywhere";
}

/** Whether a lesson of the `held` scope applies wherever one of `scope` would. */
export function coversScope(held: LessonScope, scope: LessonScope, rules: ScopeRules): boolean {
  if (held.kind === "everywhere" || isSameScope(held, scope, rules)) return true;
  return scope.kind === "repository" && appliesTo(held, { folder: scope.path, repository: scope.path, rules });
}

/** An approved lesson is screened again, since its file can be edited. That is slow, so filter the lessons first. */
export const mayServe = (lesson: Lesson): boolean => lesson.state === "approved" && screenLesson(lesson) === null;

const FILLERS = new Set(
  "a an and are as at be do for how i in is it of on or the this to we what when with".split(" "),
);

function extractStems(text: string): string[] {
  const words = normalize(text).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  return words.filter((word) => !FILLERS.has(word)).map((word) => word.replace(/(?<=.{3})(?:ing|ed|es|e|s)$/, ""));
}

/** How many of the topic's words a lesson has. Scripts without spaces match anywhere, others at a word's start. */
function createRelevanceScorer(topic: string): (lesson: Lesson) => number {
  const wanted = [...new Set(extractStems(topic))];
  const matchesStem = (word: string, stem: string) => {
    if (/[\u0e00-\u0eff\u3040-\u9fff]/.test(stem)) return word.includes(stem);
    return stem.length < 3 ? word === stem : word.startsWith(stem);
  };
  return ({ rule, tool = "", trigger = "" }) => {
    const words = extractStems(`${rule} ${tool} ${trigger}`);
    return wanted.filter((stem) => words.some((word) => matchesStem(word, stem))).length;
  };
}

export const countRuleCharacters = (lessons: readonly Lesson[]) =>
  lessons.reduce((sum, { rule }) => sum + [...rule].length, 0);

export const fitsBudget = (lessons: readonly Lesson[]) =>
  lessons.length <= ALWAYS_ON.lessons && countRuleCharacters(lessons) <= ALWAYS_ON.characters;

const BREADTH = { repository: 0, group: 1, everywhere: 2 } as const;

/**
 * The lessons for a place, or for any if it is null: the always-on ones, then those on the topic. Among equals, the
 * narrower scope comes first, then the one with more evidence, then the newer.
 */
export function selectLessonsToServe(
  lessons: readonly Lesson[],
  place: WorkLocation | null,
  { topic = "", limit = Number.POSITIVE_INFINITY }: Readonly<{ topic?: string; limit?: number }> = {},
): Lesson[] {
  const here = lessons
    .filter(({ state, scope }) => state === "approved" && (place === null || appliesTo(scope, place)))
    .sort(
      (a, b) =>
        BREADTH[a.scope.kind] - BREADTH[b.scope.kind] ||
        b.evidence.length - a.evidence.length ||
        b.createdAt - a.createdAt,
    );
  const served: Lesson[] = [];
  for (const lesson of here) {
    if (lesson.alwaysOn && fitsBudget([...served, lesson]) && mayServe(lesson)) served.push(lesson);
  }
  const relevance = topic.trim() === "" ? () => 1 : createRelevanceScorer(topic);
  const others = here
    .filter((lesson) => !served.includes(lesson))
    .map((lesson) => ({ lesson, score: relevance(lesson) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  // The limit never cuts an always-on lesson.
  for (const { lesson } of others) if (served.length < limit && mayServe(lesson)) served.push(lesson);
  return served;
}
