/** Matches mined rules to scopes and to existing lessons. */

import { appliesTo } from "../../../insights/lessons/serving.ts";
import type { Lesson, LessonScope, ScopeRules } from "../../../model/lesson.ts";
import { findDirectives } from "./directives.ts";
import { extractTerms, SimilarityIndex } from "./similarity.ts";

export function appliesToProject(scope: LessonScope, project: string | null, rules: ScopeRules): boolean {
  if (project === null) return scope.kind === "everywhere";
  return appliesTo(scope, { folder: project, repository: project, rules });
}

/** Returns the narrowest scope that covers all of the projects. Sessions outside any project are ignored. */
export function findCoveringScope(projects: readonly (string | null)[], rules: ScopeRules): LessonScope {
  const [first, ...others] = new Set(projects.filter((project) => project !== null));
  if (first === undefined) return { kind: "everywhere" };
  if (others.length === 0) return { kind: "repository", path: first };
  const fitting = Object.entries(rules.groups)
    .sort(([, a], [, b]) => a.length - b.length)
    .map(([name]): LessonScope => ({ kind: "group", name }))
    .find((scope) => [first, ...others].every((project) => appliesToProject(scope, project, rules)));
  return fitting ?? { kind: "everywhere" };
}

/** Returns a function that finds the lesson whose text or evidence is similar to a rule. */
export function createLessonFinder(lessons: readonly Lesson[]) {
  const index = new SimilarityIndex<Lesson>();
  for (const lesson of lessons) {
    const said = lesson.evidence.flatMap(({ quote }) => findDirectives(quote).map(({ rule }) => rule));
    for (const rule of new Set([lesson.rule, ...said])) index.add(extractTerms(rule), lesson);
  }
  return (rule: string, fits: (lesson: Lesson) => boolean) => index.findNearest(extractTerms(rule), fits);
}
