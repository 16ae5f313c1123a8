/** A query, and what is known so far of how each family of sessions matches it. */

import type { Steps } from "../model/pausing.ts";
import type { Family } from "./catalog.ts";
import { topGrade } from "./closeness.ts";
import { type Call, Filter } from "./filters.ts";
import type { History } from "./history.ts";
import { Probe } from "./probe.ts";
import type { Query, Term } from "./query.ts";
import { type ChunkSpot, Scanner, type Spot } from "./scanner.ts";
import { reachOf, TIER, TIERS } from "./tiers.ts";

/** `spot` is null if only the title, or nothing that can be pointed at, made it match. */
type Graded = Readonly<{ grade: number; spot: Spot | null }>;

export type Match = Readonly<{
  family: Family;
  /** The tier of the word that is worst placed, and the sum over all words. */
  tier: number;
  tiers: number;
  /** Its grade is no higher than this. */
  ceiling: number;
  /** Reads more of the family's text, the first time that it is called. */
  graded(): Graded;
}>;

/** Holds if one of the words is found, or if one of the conditions is met. */
type Clause = Readonly<{ words: readonly Probe[]; conditions: readonly Condition[] }>;
type Condition = Readonly<{ negated: boolean; subject: Filter | Probe }>;
type Found = Readonly<{ tier: number; probe: Probe; spot: Spot | true }>;

/** `tier` is the next to look in, `open` the clauses that still wait for a word. */
type Progress = { tier: number; open: Clause[]; found: Found[]; match: Match | null };

const NO_MATCH: Progress = { tier: TIERS.length, open: [], found: [], match: null };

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
  readonly #progress = new WeakMap<Family, Progress>();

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
    const progress = this.#progress.get(family);
    return progress && progress.tier === TIERS.length ? progress.match : undefined;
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
    const begun = this.#progress.get(family);
    if (!begun && !this.mayMatch(family, last)) return last === TIER.output ? null : undefined;
    const progress = begun ?? (yield* this.#begin(family));
    this.#progress.set(family, progress);
    while (progress.tier <= last) {
      const { tier } = progress;
      for (const clause of progress.open) {
        const found = yield* this.#findWord(clause, family, tier);
        if (!found) continue;
        progress.found.push(found);
        progress.open = progress.open.filter((other) => other !== clause);
      }
      if (progress.open.length > 0) {
        progress.tier += 1;
      } else {
        progress.match = (yield* this.#lacksUnwanted(family)) ? this.#matchOf(family, progress.found) : null;
        progress.tier = TIERS.length;
        // One of these stays for every family, for as long as the query is kept.
        progress.open = NO_MATCH.open;
        progress.found = NO_MATCH.found;
      }
    }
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

  *#begin(family: Family): Steps<Progress> {
    const open: Clause[] = [];
    for (const clause of this.#clauses) {
      if (this.#isLate(clause) || (yield* this.#meets(clause, family))) continue;
      if (clause.words.length === 0) return NO_MATCH;
      open.push(clause);
    }
    return { tier: 0, open, found: [], match: null };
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

  #matchOf(family: Family, found: readonly Found[]): Match {
    const tier = found.at(-1)?.tier ?? 0;
    const tiers = found.reduce((sum, each) => sum + each.tier, 0);
    const spots = found.flatMap(({ spot }) => (spot === true ? [] : spot));
    const chunks = spots.filter((spot): spot is ChunkSpot => "ref" in spot);
    const probes = found.map((each) => each.probe);
    const needles = probes.filter((probe) => probe.needle).length;
    if (needles === 0 || (chunks.length === 0 && spots[0]))
      return { family, tier, tiers, ceiling: 0, graded: () => ({ grade: 0, spot: chunks[0] ?? spots[0] ?? null }) };
    let known: Graded | undefined;
    const graded = () => {
      known ??= this.scanner.grade(probes, family, chunks);
      return known;
    };
    return { family, tier, tiers, ceiling: topGrade(needles), graded };
  }
}
