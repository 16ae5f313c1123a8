/** What happened again although a lesson had been approved. */
import type { Lesson, ScopeRules } from "../../../model/lesson.ts";
import { holdsIn, lessonFinder } from "./held.ts";
import { type Runs, type Saying, type Sighting, sightingOf } from "./recurrences.ts";

export type Relapse = Readonly<{ lesson: Lesson; corrections: Sighting[]; failures: Sighting[] }>;

/** `npm test` is not in `pnpm test`. */
function triggerPattern(trigger: string): RegExp {
  const literal = trigger.trim().replace(/[^\w\s]/g, (mark) => (mark < "\x7f" ? `\\${mark}` : mark));
  const [before, after] = [/^\w/.test(literal) ? "\\b" : "", /\w$/.test(literal) ? "\\b" : ""];
  return new RegExp(`${before}${literal.replace(/\s+/g, "\\s+")}${after}`, "i");
}

/** Returns the most frequent first. A successful call is not a relapse, since its lesson may only ask for care. */
export function relapsesOf(
  lessons: readonly Lesson[],
  sayings: Iterable<Saying>,
  sessions: Iterable<Runs>,
  rules: ScopeRules,
): Relapse[] {
  const relapses = new Map(
    lessons.map((lesson): [Lesson, Relapse] => [lesson, { lesson, corrections: [], failures: [] }]),
  );
  const binds = ({ scope, approvedAt, createdAt }: Lesson, { at, project }: Sighting) =>
    at > (approvedAt ?? createdAt) && holdsIn(scope, project, rules);
  const alike = lessonFinder(lessons);
  for (const saying of sayings) {
    const lesson = alike(saying.rule, (each) => binds(each, saying));
    if (lesson) relapses.get(lesson)?.corrections.push(saying);
  }
  const watches = [...relapses.values()].map((relapse) => {
    const { trigger, evidence } = relapse.lesson;
    return {
      relapse,
      pattern: trigger?.trim() ? triggerPattern(trigger) : undefined,
      quotes: new Set(evidence.map(({ quote }) => quote)),
    };
  });
  for (const runs of sessions) {
    for (const attempt of runs.attempts.filter(({ failed }) => failed)) {
      const sighting = sightingOf(runs, attempt);
      for (const { relapse, pattern, quotes } of watches) {
        const isAbout = pattern?.test(attempt.command) || quotes.has(sighting.quote);
        if (isAbout && binds(relapse.lesson, sighting)) relapse.failures.push(sighting);
      }
    }
  }
  const size = ({ corrections, failures }: Relapse) => corrections.length + failures.length;
  return [...relapses.values()].filter((each) => size(each) > 0).sort((a, b) => size(b) - size(a));
}
