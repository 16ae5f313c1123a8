/** What happened again although a lesson had been approved. */
import type { Lesson, ScopeRules } from "../../../model/lesson.ts";
import { appliesToProject, createLessonFinder } from "./matching.ts";
import { type Observation, type ObservedDirective, type SessionRuns, toObservation } from "./recurrences.ts";

export type Relapse = Readonly<{ lesson: Lesson; corrections: Observation[]; failures: Observation[] }>;

/** `npm test` is not in `pnpm test`. */
function compileTrigger(trigger: string): RegExp {
  const literal = trigger.trim().replace(/[^\w\s]/g, (mark) => (mark < "\x7f" ? `\\${mark}` : mark));
  const [before, after] = [/^\w/.test(literal) ? "\\b" : "", /\w$/.test(literal) ? "\\b" : ""];
  return new RegExp(`${before}${literal.replace(/\s+/g, "\\s+")}${after}`, "i");
}

/** Returns the most frequent first. A successful call is not a relapse, since its lesson may only ask for care. */
export function findRelapses(
  lessons: readonly Lesson[],
  directives: Iterable<ObservedDirective>,
  sessions: Iterable<SessionRuns>,
  rules: ScopeRules,
): Relapse[] {
  const relapses = new Map(
    lessons.map((lesson): [Lesson, Relapse] => [lesson, { lesson, corrections: [], failures: [] }]),
  );
  const isInForce = ({ scope, approvedAt, createdAt }: Lesson, { at, project }: Observation) =>
    at > (approvedAt ?? createdAt) && appliesToProject(scope, project, rules);
  const findSimilar = createLessonFinder(lessons);
  for (const directive of directives) {
    const lesson = findSimilar(directive.rule, (each) => isInForce(each, directive));
    if (lesson) relapses.get(lesson)?.corrections.push(directive);
  }
  const watches = [...relapses.values()].map((relapse) => {
    const { trigger, evidence } = relapse.lesson;
    const pattern = trigger?.trim() ? compileTrigger(trigger) : undefined;
    return { relapse, pattern, quotes: new Set(evidence.map(({ quote }) => quote)) };
  });
  for (const runs of sessions) {
    for (const attempt of runs.attempts.filter(({ failed }) => failed)) {
      const observation = toObservation(runs, attempt);
      for (const { relapse, pattern, quotes } of watches) {
        const isAbout = pattern?.test(attempt.command) || quotes.has(observation.quote);
        if (isAbout && isInForce(relapse.lesson, observation)) relapse.failures.push(observation);
      }
    }
  }
  const countRelapses = ({ corrections, failures }: Relapse) => corrections.length + failures.length;
  return [...relapses.values()]
    .filter((each) => countRelapses(each) > 0)
    .sort((a, b) => countRelapses(b) - countRelapses(a));
}
