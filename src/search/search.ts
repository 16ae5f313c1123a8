/** Tests session trees against clauses that must hold exactly as they were typed. */

import type { Resumable } from "../model/resumable.ts";
import type { SessionTree } from "./catalog.ts";
import { type CallRef, Filter } from "./filters.ts";
import type { History } from "./history.ts";
import type { Query, Term } from "./query.ts";
import { Scanner } from "./scanner.ts";
import { getSearchScope } from "./scope.ts";
import { TermMatcher } from "./term-matcher.ts";

type Condition = Readonly<{ negated: boolean; subject: Filter | TermMatcher }>;

/** Filters read tables, finding text reads a chunk or two, and proving text absent reads all that may hold it. */
function estimateCost(clause: readonly Condition[]): number {
  return Math.max(...clause.map(({ negated, subject }) => (subject instanceof Filter ? 0 : negated ? 2 : 1)));
}

export class Search {
  /** For each clause that requires text, the texts and patterns that satisfy it. */
  readonly choices: readonly (readonly TermMatcher[])[];
  /** The filters on tool calls that are not negated. */
  readonly callFilters: readonly Filter[];
  /** Those of them that are `why:` filters. */
  readonly traceFilters: readonly Filter[];
  readonly scanner: Scanner;
  /** Each holds if any of its conditions does. */
  readonly #clauses: readonly (readonly Condition[])[];
  /** The choices whose clause has no other way to be satisfied. */
  readonly #needed: readonly (readonly TermMatcher[])[];
  readonly #verdicts = new WeakMap<SessionTree, boolean>();

  constructor(query: Pick<Query, "clauses" | "within">, history: History, now: number) {
    this.scanner = Scanner.get(history, getSearchScope(query.within));
    const createSubject = (term: Term) => {
      if (term.type === "filter") return new Filter(term.key, term.values, history, now);
      return term.type === "text" ? this.scanner.getMatcher(term.text) : new TermMatcher(term, history);
    };
    const clauses = query.clauses.map((terms) =>
      terms.map((term) => ({ negated: term.negated, subject: createSubject(term) })),
    );
    const wanted = clauses.map((clause) => clause.flatMap(({ negated, subject }) => (negated ? [] : subject)));
    const matchers = wanted.map((subjects) => subjects.filter((subject) => subject instanceof TermMatcher));
    this.#clauses = clauses.toSorted((a, b) => estimateCost(a) - estimateCost(b));
    this.choices = matchers.filter((choice) => choice.length > 0);
    this.#needed = matchers.filter((choice, i) => choice.length === clauses[i]?.length);
    this.callFilters = wanted
      .flat()
      .flatMap((subject) => (subject instanceof Filter && subject.looksAtCalls ? subject : []));
    this.traceFilters = this.callFilters.filter(({ key }) => key === "why");
  }

  /** The result is cached, so a repeated search reads only the session trees that changed. */
  *matches(tree: SessionTree): Resumable<boolean> {
    if (this.#clauses.length === 0) return true;
    let verdict = this.#verdicts.get(tree);
    if (verdict !== undefined) return verdict;
    // The estimates rule out most session trees without reading text.
    verdict = this.#needed.every((matchers) => matchers.some((matcher) => this.scanner.estimate(matcher, tree) > 0));
    for (const clause of this.#clauses) verdict &&= yield* this.#meets(clause, tree);
    this.#verdicts.set(tree, verdict);
    return verdict;
  }

  /** Whether it meets the clauses that are filters alone. */
  *passesFilters(tree: SessionTree): Resumable<boolean> {
    for (const clause of this.#clauses)
      if (estimateCost(clause) === 0 && !(yield* this.#meets(clause, tree))) return false;
    return true;
  }

  listCalls(tree: SessionTree): CallRef[] {
    return this.callFilters.flatMap((filter) => filter.listCalls(tree));
  }

  /** The call that is the strongest evidence for a `why:` filter. */
  findTracedCall(tree: SessionTree): CallRef | undefined {
    const calls = this.traceFilters.flatMap((filter) => filter.listCalls(tree));
    return calls.sort((a, b) => (b.strength ?? 0) - (a.strength ?? 0))[0];
  }

  *#meets(clause: readonly Condition[], tree: SessionTree): Resumable<boolean> {
    for (const { negated, subject } of clause) {
      const holds =
        subject instanceof Filter ? subject.matches(tree) : (yield* this.scanner.find(subject, tree)) !== null;
      if (holds !== negated) return true;
    }
    return false;
  }
}
