/** A query, and what is known so far of how each family of sessions matches it. */

import type { Steps } from "../model/pausing.ts";
import type { Family } from "./catalog.ts";
import { type Call, Filter } from "./filters.ts";
import type { History } from "./history.ts";
import { type Found, Match } from "./match.ts";
import { Probe } from "./probe.ts";
import type { Query, Term } from "./query.ts";
import { Scanner, type Spot } from "./scanner.ts";
import { reachOf, TIER, TIERS } from "./tiers.ts";

/** Holds if one of the words is found, or if one of the conditions is met. */
type Clause = Readonly<{ words: readonly Probe[]; conditions: readonly Condition[] }>;
type Condition = Readonly<{ negated: boolean; subject: Filter | Probe }>;

/** A family that is not decided yet. `tier` is the next to look in, `open` the clauses that still wait for a word. */
class Progress {
  tier = 0;
  open: readonly Clause[];
  readonly found: Found[] = [];

  constructor(open: readonly Clause[]) {
    this.open = open;
  }
}

export class Search {
  /** The words and patterns that are asked for. */
  readonly words: readonly Probe[];
  /** The same, with those that stand for each other together. */
  readonly choices: readonly (readonly Probe[])[];
  /** The filters that are asked for and that point at tool calls. */
  readonly callFilters: readonly Filter[];
  readonly scanner: Scanner;
  readonly #clauses: readonly Clause[];
  /** The choices that no condition can stand in for. */
  readonly #needed: readonly (readonly Probe[])[];
  /** Null for one that does not match. */
  readonly #known = new WeakMap<Family, Progress | Match | null>();

  constructor(query: Pick<Query, "clauses" | "within">, history: History, now: number) {
    const subjectOf = (term: Term) =>
      term.type === "filter" ? new Filter(term.key, term.values, history, now) : new Probe(term, history);
    this.#clauses = query.clauses.map((terms) => {
      const all = terms.map((term) => ({ negated: term.negated, subject: subjectOf(term) }));
      const words = all.flatMap(({ negated, subject }) => (!negated && subject instanceof Probe ? subject : []));
      return { words, conditions: all.filter(({ negated, subject }) => negated || subject instanceof Filter) };
    });
    this.choices = this.#clauses.map((clause) => clause.words).filter((words) => words.length > 0);
    this.#needed = this.#clauses.filter((clause) => clause.conditions.length === 0).map((clause) => clause.words);
    this.words = this.choices.flat();
    this.callFilters = this.#clauses
      .flatMap((clause) => clause.conditions)
      .flatMap(({ negated, subject }) =>
        !negated && subject instanceof Filter && subject.looksAtCalls ? subject : [],
      );
    this.scanner = new Scanner(history, reachOf(query.within));
  }

  /** To be called when the index has changed. What is known of families that did not change is kept. */
  forget(): void {
    for (const { words, conditions } of this.#clauses) {
      for (const subject of [...words, ...conditions.map((condition) => condition.subject)]) {
        if (subject instanceof Probe) subject.forget();
      }
    }
  }

  /** The tiers that are worth a pass of their own over all families. */
  get passes(): readonly number[] {
    return this.words.some((probe) => probe.mayNameFile) ? TIERS : TIERS.filter((tier) => tier !== TIER.edited);
  }

  /** The match, null for none, or undefined while that is not known. */
  verdict(family: Family): Match | null | undefined {
    const known = this.#known.get(family);
    return known instanceof Progress ? undefined : known;
  }

  /** False only if the tiers up to `last` cannot make it match. It is cheap enough to ask of every family in every pass. */
  mayMatch(family: Family, last: number): boolean {
    for (const words of this.#needed) {
      let may = false;
      for (const probe of words) may ||= this.scanner.mayHold(probe, family, last);
      if (!may) return false;
    }
    return true;
  }

  /** Looks in the tiers up to `last`. It can be dropped at any pause and asked for again. */
  *advance(family: Family, last: number = TIER.output): Steps<Match | null | undefined> {
    let known = this.#known.get(family);
    if (known === undefined) {
      if (!this.mayMatch(family, last)) return last === TIER.output ? null : undefined;
      known = yield* this.#begin(family);
      this.#known.set(family, known);
    }
    if (!(known instanceof Progress)) return known;
    for (const progress = known; progress.tier <= last; progress.tier += 1) {
      for (const clause of progress.open) {
        const found = yield* this.#findWord(clause, family, progress.tier);
        if (!found) continue;
        progress.found.push(found);
        progress.open = progress.open.filter((other) => other !== clause);
      }
      if (progress.open.length > 0) continue;
      const match = (yield* this.#lacksUnwanted(family)) ? new Match(family, progress.found, this.scanner) : null;
      this.#known.set(family, match);
      return match;
    }
    if (known.tier > TIER.output) this.#known.set(family, null);
    return this.verdict(family);
  }

  /** The best place of whichever words the family holds, whether or not it matches as a whole. */
  *bestSpot(family: Family): Steps<Spot | null> {
    const known = this.verdict(family)?.graded().spot;
    if (known) return known;
    for (const tier of TIERS) {
      for (const probe of this.words) {
        const spot = yield* this.scanner.find(probe, family, tier);
        if (spot && spot !== true) return "ref" in spot ? this.scanner.grade(this.words, family, [spot]).spot : spot;
      }
    }
    return this.calls(family)[0] ?? null;
  }

  calls(family: Family): Call[] {
    return this.callFilters.flatMap((filter) => filter.calls(family));
  }

  /** Only proves a word absent for the families that match otherwise, since that takes reading all they may hold. */
  #isLate({ words, conditions }: Clause): boolean {
    return words.length === 0 && conditions.some(({ subject }) => subject instanceof Probe);
  }

  *#begin(family: Family): Steps<Progress | null> {
    const open: Clause[] = [];
    for (const clause of this.#clauses) {
      if (this.#isLate(clause) || (yield* this.#meets(clause, family))) continue;
      if (clause.words.length === 0) return null;
      open.push(clause);
    }
    return new Progress(open);
  }

  *#meets({ conditions }: Clause, family: Family): Steps<boolean> {
    for (const { negated, subject } of conditions) {
      const holds = subject instanceof Filter ? subject.holds(family) : yield* this.scanner.holds(subject, family);
      if (holds !== negated) return true;
    }
    return false;
  }

  *#lacksUnwanted(family: Family): Steps<boolean> {
    for (const clause of this.#clauses) if (this.#isLate(clause) && !(yield* this.#meets(clause, family))) return false;
    return true;
  }

  *#findWord({ words }: Clause, family: Family, tier: number): Steps<Found | null> {
    for (const probe of words) {
      const spot = yield* this.scanner.find(probe, family, tier);
      if (spot) return { tier, probe, spot };
    }
    return null;
  }
}
