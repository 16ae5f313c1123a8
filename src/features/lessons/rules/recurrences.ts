/** Finds corrections and failures that recur across sessions. */

import { groupBy } from "../../../model/group-by.ts";
import type { Directive } from "./directives.ts";
import { type CommandRun, chooseFixTrigger, findRepeatedFailures, formatFixRule } from "./failures.ts";
import { extractTerms, SimilarityIndex, toTermsKey } from "./similarity.ts";

/** A session's key, its row in the index, and its repository or folder. */
export type ObservationOrigin = Readonly<{ session: string; row: number; project: string | null }>;
/** `number` is the entry's number in the session. */
export type Observation = ObservationOrigin & Readonly<{ number: number; at: number; quote: string }>;
/** `prompt` is the same for prompts with the same text. `alone` means that the prompt says nothing else. */
export type ObservedDirective = Observation & Directive & Readonly<{ prompt: number; alone: boolean }>;
export type SessionRuns = ObservationOrigin & Readonly<{ attempts: readonly CommandRun[] }>;

export type Recurrence = Readonly<{
  kind: "correction" | "failure";
  rule: string;
  trigger?: string;
  observations: readonly Observation[];
  /** The command that worked. */
  fix?: Observation;
}>;

export const countDistinctSessions = (observations: readonly ObservationOrigin[]) =>
  new Set(observations.map(({ session }) => session)).size;

function recurs(directives: readonly ObservedDirective[]): boolean {
  // Resending a request repeats its constraints, which does not make them rules.
  const meant = directives.some(({ firm, alone }) => firm || alone);
  if (!meant && new Set(directives.map(({ prompt }) => prompt)).size < 2) return false;
  return countDistinctSessions(directives) >= 2 || (meant && new Set(directives.map(({ number }) => number)).size >= 3);
}

/** A group's rule is its most common wording, or its longest. Others are compared with that, so groups cannot drift. */
export function findRecurringDirectives(directives: Iterable<ObservedDirective>): Recurrence[] {
  const wordings = groupBy(directives, ({ rule }) => toTermsKey(extractTerms(rule)));
  const ranked = [...wordings.values()]
    .map((same) => {
      const rule = same[0]?.rule ?? "";
      return { same, rule, terms: extractTerms(rule) };
    })
    .filter(({ terms }) => terms.size > 0)
    .sort((a, b) => b.same.length - a.same.length || b.terms.size - a.terms.size);
  const leaders = new SimilarityIndex<string>();
  const groups = groupBy(ranked, ({ rule, terms }) => {
    const leader = leaders.findNearest(terms);
    if (leader === undefined) leaders.add(terms, rule);
    return leader ?? rule;
  });
  return [...groups].flatMap(([rule, group]) => {
    const observations = group.flatMap(({ same }) => same);
    return recurs(observations) ? { kind: "correction", rule, observations } : [];
  });
}

export function toObservation({ session, row, project }: ObservationOrigin, run: CommandRun): Observation {
  const { number, at, command, failed } = run;
  return { session, row, project, number, at, quote: `${failed ? "Failed" : "Worked"}: ${command}` };
}

/** Commands that failed at least twice in a project since they last worked there, and have a variant that works. */
export function findRecurringFailures(sessions: Iterable<SessionRuns>): Recurrence[] {
  const workedAt = new Map<string, number>();
  const found = new Map<string, { command: string; failures: Observation[]; fix?: readonly [string, Observation] }>();
  for (const runs of sessions) {
    const toKey = (command: string) => `${runs.project}\0${command}`;
    for (const { command, at, failed } of runs.attempts) {
      if (!failed) workedAt.set(toKey(command), Math.max(at, workedAt.get(toKey(command)) ?? 0));
    }
    for (const { command, failures, fix } of findRepeatedFailures(runs.attempts)) {
      const all = found.get(toKey(command)) ?? { command, failures: [] };
      for (const failure of failures) all.failures.push(toObservation(runs, failure));
      if (fix && fix.at >= (all.fix?.[1].at ?? 0)) all.fix = [fix.command, toObservation(runs, fix)];
      found.set(toKey(command), all);
    }
  }
  return [...found].flatMap(([key, { command, failures, fix }]) => {
    const since = workedAt.get(key) ?? Number.NEGATIVE_INFINITY;
    const observations = failures.filter(({ at }) => at > since);
    if (!fix || fix[1].at <= since || observations.length < 2) return [];
    const [rule, trigger] = [formatFixRule(command, fix[0]), chooseFixTrigger(command, fix[0])];
    return { kind: "failure", rule, trigger, observations, fix: fix[1] };
  });
}
