/** Runs a search over many families, best tier first, and keeps the matches in the order to show. */

import type { Steps } from "../model/pausing.ts";
import type { Session } from "../model/session.ts";
import type { Family } from "./catalog.ts";
import { isAutomated } from "./filters.ts";
import type { Match } from "./match.ts";
import type { Query } from "./query.ts";
import type { Search } from "./search.ts";
import { TIERS } from "./tiers.ts";

export type Order = Readonly<{
  sort: "best" | "newest";
  isHere(family: Family): boolean;
  /** Comes before the current project. */
  isOnTop?(family: Family): boolean;
  /** Only this many of the first places need be in order. The other matches follow them, most of them ungraded. */
  wanted?: number;
}>;

const SHORTEST_ID_PREFIX = 8;
/** Ruling out a family takes less time than pausing. */
const BETWEEN_PAUSES = 256;
const SECTION = { named: -2, onTop: -1, here: 0, elsewhere: 2 };

/** The families of the sessions whose id a query starts to spell. */
export function namedById({ clauses }: Pick<Query, "clauses">, families: readonly Family[]): Family[] {
  const [term, ...others] = clauses.flat().filter(({ type }) => type !== "filter");
  if (term?.type !== "text" || term.negated || others.length > 0 || term.text.length < SHORTEST_ID_PREFIX) return [];
  const typed = term.text.toLowerCase();
  const isNamed = ({ id }: Session) => id.charAt(0).toLowerCase() === typed[0] && id.toLowerCase().startsWith(typed);
  return families.filter(({ members }) => members.some(isNamed));
}

/** Orders two ranks: the first number in which they differ decides, and the lower comes first. */
export function byRank(a: readonly number[], b: readonly number[]): number {
  const at = a.findIndex((part, index) => part !== b[index]);
  return at < 0 ? 0 : (a[at] ?? 0) - (b[at] ?? 0);
}

/** A match with all that orders it. */
export type Ranked = Readonly<{
  family: Family;
  section: number;
  tier: number;
  grade: number;
  tiers: number;
  age: number;
}>;

const byMerit = (a: Ranked, b: Ranked) =>
  a.section - b.section || a.tier - b.tier || b.grade - a.grade || a.tiers - b.tiers || a.age - b.age;
const byAge = (a: Ranked, b: Ranked) => a.section - b.section || a.age - b.age;

/** The places in `sections`, lowest section first and otherwise in order. */
function bySection(sections: readonly number[]): Uint32Array {
  const places = new Uint32Array(sections.length);
  let count = 0;
  for (let section = SECTION.named; count < places.length; section++) {
    for (let at = 0; at < sections.length; at++) if (sections[at] === section) places[count++] = at;
  }
  return places;
}

export class Ranking {
  readonly #search: Search;
  readonly #families: readonly Family[];
  readonly #order: Order;
  readonly #named: ReadonlySet<Family>;
  readonly #found: Ranked[] = [];
  /** The best so far, in order, as many as are wanted. */
  readonly #leaders: Ranked[] = [];
  #bestSection = Number.POSITIVE_INFINITY;
  /** Every family has been looked at in the tiers below this. */
  #tier = 0;

  /** `families` are newest first; `named` come before all others, whether they match or not. */
  constructor(search: Search, families: readonly Family[], order: Order, named: readonly Family[] = []) {
    this.#search = search;
    this.#families = families;
    this.#order = order;
    this.#named = new Set(named);
  }

  get count(): number {
    return this.#found.length;
  }

  get done(): boolean {
    return this.#tier === TIERS.length;
  }

  /** Nothing that is still to be found could come first. */
  get settled(): boolean {
    const first = this.#sorted()[0];
    if (this.done || !first) return this.done;
    if (first.section === SECTION.named) return true;
    return this.#order.sort === "best" && first.section === this.#bestSection && first.tier < this.#tier;
  }

  get matches(): Ranked[] {
    return [...this.#sorted()];
  }

  /** A match's place in the order, in terms that hold in any history. */
  rankOf({ family, section, tier, grade, tiers }: Ranked): number[] {
    const merit = this.#order.sort === "best" ? [tier, -grade, tiers] : [];
    return [section, ...merit, -family.session.modifiedAt];
  }

  *run(): Steps<void> {
    const [search, families] = [this.#search, this.#families];
    const sections = families.map((family) => this.#sectionOf(family));
    const order = bySection(sections);
    const decided = new Uint8Array(families.length);
    const isHopeful = (age: number, tier: number) => {
      const family = families[age];
      return !decided[age] && family && (sections[age] === SECTION.named || search.mayMatch(family, tier));
    };
    this.#bestSection = sections[order[0] ?? 0] ?? 0;
    for (const tier of search.passes) {
      for (let from = 0; from < order.length; from += BETWEEN_PAUSES) {
        for (const age of order.subarray(from, from + BETWEEN_PAUSES).filter((age) => isHopeful(age, tier))) {
          const [family, section = 0] = [families[age], sections[age]];
          if (family && (yield* this.#decides(family, section, age, tier))) decided[age] = 1;
          yield;
        }
        yield;
      }
      this.#tier = tier + 1;
    }
  }

  *#decides(family: Family, section: number, age: number, tier: number): Steps<boolean> {
    if (section === SECTION.named) {
      this.#found.push({ family, section, tier: 0, grade: 0, tiers: 0, age });
      return true;
    }
    const match = yield* this.#search.advance(family, tier);
    if (match) this.#found.push(this.#ranked(match, section, age));
    return match !== undefined;
  }

  /** Grading reads text, so it is left out for a match that the best grade would not bring among the wanted. */
  #ranked(match: Match, section: number, age: number): Ranked {
    const { sort, wanted = Number.POSITIVE_INFINITY } = this.#order;
    const at = (grade: number) => ({ family: match.family, section, tier: match.tier, grade, tiers: match.tiers, age });
    const last = this.#leaders[wanted - 1];
    if (sort !== "best" || (last && byMerit(last, at(match.ceiling)) < 0)) return at(0);
    const ranked = at(match.graded().grade);
    if (wanted < this.#families.length) {
      this.#leaders.splice(this.#leaders.findLastIndex((leader) => byMerit(leader, ranked) < 0) + 1, 0, ranked);
      if (this.#leaders.length > wanted) this.#leaders.pop();
    }
    return ranked;
  }

  #sectionOf(family: Family): number {
    if (this.#named.size > 0 && this.#named.has(family)) return SECTION.named;
    if (this.#order.isOnTop?.(family)) return SECTION.onTop;
    const last = this.#search.words.length > 0 && isAutomated(family.session);
    return (this.#order.isHere(family) ? SECTION.here : SECTION.elsewhere) + (last ? 1 : 0);
  }

  #sorted(): Ranked[] {
    return this.#found.sort(this.#order.sort === "best" ? byMerit : byAge);
  }
}
