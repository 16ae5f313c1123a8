/** Tests session trees against clauses that must hold exactly as they were typed. */

import type { Steps } from "../model/resumable.ts";
import type { Family } from "./catalog.ts";
import { type Call, Filter } from "./filters.ts";
import type { History } from "./history.ts";
import type { Query, Term } from "./query.ts";
import { getReach } from "./reach.ts";
import { Scanner } from "./scanner.ts";
import { Probe } from "./term-matcher.ts";

type Condition = Readonly<{ negated: boolean; subject: Filter | Probe }>;

/** Filters read tables, finding text reads a chunk or two, and proving text absent reads all that may hold it. */
function estimateCost(clause: readonly Condition[]): number {
  return Math.max(...clause.map(({ negated, subject }) => (subject instanceof Filter ? 0 : negated ? 2 : 1)));
}

export class Search {
  /** For each clause that requires text, the texts and patterns that satisfy it. */
  readonly choices: readonly (readonly Probe[])[];
  /** The filters on tool calls that are not negated. */
  readonly callFilters: readonly Filter[];
  readonly scanner: Scanner;
  /** Each holds if any of its conditions does. */
  readonly #clauses: readonly (readonly Condition[])[];
  /** The choices whose clause has no other way to be satisfied. */
  readonly #needed: readonly (readonly Probe[])[];
  readonly #verdicts = new WeakMap<Family, boolean>();

  constructor(query: Pick<Query, "clauses" | "within">, history: History, now: number) {
    this.scanner = Scanner.get(history, getReach(query.within));
    const createSubject = (term: Term) => {
      if (term.type === "filter") return new Filter(term.key, term.values, history, now);
      return term.type === "text" ? this.scanner.getProbe(term.text) : new Probe(term, history);
    };
    const clauses = query.clauses.map((terms) =>
      terms.map((term) => ({ negated: term.negated, subject: createSubject(term) })),
    );
    const wanted = clauses.map((clause) => clause.flatMap(({ negated, subject }) => (negated ? [] : subject)));
    const probes = wanted.map((subjects) => subjects.filter((subject) => subject instanceof Probe));
    this.#clauses = clauses.toSorted((a, b) => estimateCost(a) - estimateCost(b));
    this.choices = probes.filter((choice) => choice.length > 0);
    this.#needed = probes.filter((choice, i) => choice.length === clauses[i]?.length);
    this.callFilters = wanted
      .flat()
      .flatMap((subject) => (subject instanceof Filter && subject.looksAtCalls ? subject : []));
  }

  /** False only if the session tree cannot match. It reads no text. */
  #mayMatch(family: Family): boolean {
    return this.#needed.every((probes) => probes.some((probe) => this.scanner.estimate(probe, family) > 0));
  }

  /** The result is cached, so a repeated search reads only the session trees that changed. */
  *matches(family: Family): Steps<boolean> {
    if (this.#clauses.length === 0) return true;
    let verdict = this.#verdicts.get(family);
    if (verdict !== undefined) return verdict;
    verdict = this.#mayMatch(family);
    for (const clause of this.#clauses) verdict &&= yield* this.#meets(clause, family);
    this.#verdicts.set(family, verdict);
    return verdict;
  }

  /** Whether it meets the clauses that are filters alone. */
  *passesFilters(family: Family): Steps<boolean> {
    for (const clause of this.#clauses)
      if (estimateCost(clause) === 0 && !(yield* this.#meets(clause, family))) return false;
    return true;
  }

  listCalls(family: Family): Call[] {
    return this.callFilters.flatMap((filter) => filter.calls(family));
  }

  *#meets(clause: readonly Condition[], family: Family): Steps<boolean> {
    for (const { negated, subject } of clause) {
      const holds =
        subject instanceof Filter ? subject.holds(family) : (yield* this.scanner.find(subject, family)) !== null;
      if (holds !== negated) return true;
    }
    return false;
  }
}
