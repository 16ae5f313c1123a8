/** Finds corrections and failures that recur across sessions. */

import { groupBy } from "../../../model/group-by.ts";
import type { Directive } from "./directives.ts";
import { type Attempt, ruleOfFix, stumblesOf, triggerOfFix } from "./failures.ts";
import { Alike, keyOf, termsOf } from "./likeness.ts";

/** A session's key, its row in the index, and its repository or folder. */
export type Origin = Readonly<{ session: string; row: number; project: string | null }>;
/** `number` is the entry's number in the session. */
export type Sighting = Origin & Readonly<{ number: number; at: number; quote: string }>;
/** `prompt` is the same for prompts with the same text. `alone` means that the prompt says nothing else. */
export type Saying = Sighting & Directive & Readonly<{ prompt: number; alone: boolean }>;
export type Runs = Origin & Readonly<{ attempts: readonly Attempt[] }>;

export type Recurrence = Readonly<{
  kind: "correction" | "failure";
  rule: string;
  trigger?: string;
  sightings: readonly Sighting[];
  /** The command that worked. */
  fix?: Sighting;
}>;

export const sessionCount = (sightings: readonly Origin[]) => new Set(sightings.map(({ session }) => session)).size;

function add<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key) ?? [];
  list.push(value);
  lists.set(key, list);
}

function recurs(sayings: readonly Saying[]): boolean {
  // Resending a request repeats its constraints, which does not make them rules.
  const meant = sayings.some(({ firm, alone }) => firm || alone);
  if (!meant && new Set(sayings.map(({ prompt }) => prompt)).size < 2) return false;
  return sessionCount(sayings) >= 2 || (meant && new Set(sayings.map(({ number }) => number)).size >= 3);
}

/** A group's rule is its most common wording, or its longest. Others are compared with that, so groups cannot drift. */
export function recurringSayings(sayings: Iterable<Saying>): Recurrence[] {
  const wordings = groupBy(sayings, ({ rule }) => keyOf(termsOf(rule)));
  const ranked = [...wordings.values()]
    .map((same) => {
      const rule = same[0]?.rule ?? "";
      return { same, rule, terms: termsOf(rule) };
    })
    .filter(({ terms }) => terms.size > 0)
    .sort((a, b) => b.same.length - a.same.length || b.terms.size - a.terms.size);
  const leaders = new Alike<string>();
  const groups = new Map<string, Saying[]>();
  for (const { same, rule, terms } of ranked) {
    const leader = leaders.nearest(terms);
    if (leader === undefined) leaders.add(terms, rule);
    for (const saying of same) add(groups, leader ?? rule, saying);
  }
  return [...groups].flatMap(([rule, sightings]) => (recurs(sightings) ? { kind: "correction", rule, sightings } : []));
}

export function sightingOf({ session, row, project }: Origin, { number, at, command, failed }: Attempt): Sighting {
  return { session, row, project, number, at, quote: `${failed ? "Failed" : "Worked"}: ${command}` };
}

/** Commands that failed at least twice in a project since they last worked there, and have a variant that works. */
export function recurringFailures(sessions: Iterable<Runs>): Recurrence[] {
  const workedAt = new Map<string, number>();
  const found = new Map<string, { command: string; failures: Sighting[]; fix?: readonly [string, Sighting] }>();
  for (const runs of sessions) {
    const keyFor = (command: string) => `${runs.project}\0${command}`;
    for (const { command, at, failed } of runs.attempts) {
      if (!failed) workedAt.set(keyFor(command), Math.max(at, workedAt.get(keyFor(command)) ?? 0));
    }
    for (const { command, failures, fix } of stumblesOf(runs.attempts)) {
      const all = found.get(keyFor(command)) ?? { command, failures: [] };
      for (const failure of failures) all.failures.push(sightingOf(runs, failure));
      if (fix && fix.at >= (all.fix?.[1].at ?? 0)) all.fix = [fix.command, sightingOf(runs, fix)];
      found.set(keyFor(command), all);
    }
  }
  return [...found].flatMap(([key, { command, failures, fix }]) => {
    const since = workedAt.get(key) ?? Number.NEGATIVE_INFINITY;
    const sightings = failures.filter(({ at }) => at > since);
    if (!fix || fix[1].at <= since || sightings.length < 2) return [];
    const [rule, trigger] = [ruleOfFix(command, fix[0]), triggerOfFix(command, fix[0])];
    return { kind: "failure", rule, trigger, sightings, fix: fix[1] };
  });
}
