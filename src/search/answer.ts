/** The whole answer to a typed query: its exact matches or, failing those, the best that can be offered. */

import { finish, type Steps } from "../model/pausing.ts";
import type { Family } from "./catalog.ts";
import type { History } from "./history.ts";
import { type Ground, loosen } from "./loosen.ts";
import { formatQuery, parseQuery, type Query } from "./query.ts";
import { namedById, type Order, type Ranked, Ranking } from "./ranking.ts";
import { Search } from "./search.ts";
import { similarTo } from "./similar.ts";
import { type Suggestion, suggestionsFor } from "./suggestions.ts";

/** A typed query. Its search remembers what it found, so asking again reads only the families that changed. */
export type Question = Readonly<{ text: string; query: Query; search: Search }>;

export function questionOf(text: string, history: History, now: number): Question {
  const query = parseQuery(text);
  return { text, query, search: new Search(query, history, now) };
}

/** Its members can be read at any pause of its steps, and say what is known by then. */
export class Answer {
  /** The one that `ranking` answers: the typed one, or a looser form of it. */
  question: Question;
  ranking: Ranking;
  /** Says how the question was loosened. */
  loosened: string | null = null;
  similar: readonly Family[] = [];
  suggestions: readonly Suggestion[] = [];
  /** How many families passed the filters. Worked out only if none matched. */
  searched: number;
  readonly #typed: Question;
  readonly #ground: Ground;
  readonly #order: Order;

  constructor(question: Question, ground: Ground, order: Order) {
    this.#typed = question;
    this.#ground = ground;
    this.#order = order;
    this.question = question;
    this.searched = ground.families.length;
    const filters = this.#filters();
    const named = namedById(question.query, ground.families).filter((family) => finish(filters.advance(family)));
    this.ranking = new Ranking(question.search, ground.families, order, named);
  }

  #filters(): Search {
    const clauses = this.#typed.query.clauses.filter((clause) => clause.every((term) => term.type === "filter"));
    return new Search({ clauses, within: [] }, this.#ground.history, this.#ground.now);
  }

  /** What orders a match, or one of `similar`, among the results of other machines. See `byRank`. */
  rankOf(found: Ranked | Family): number[] {
    return "family" in found ? [0, ...this.ranking.rankOf(found)] : [1, this.similar.indexOf(found)];
  }

  *exact(): Steps<void> {
    yield* this.ranking.run();
  }

  *loose(): Steps<void> {
    const looser = this.ranking.count === 0 ? yield* loosen(this.#typed.query, this.#ground) : null;
    if (!looser) return;
    const { history, families, now } = this.#ground;
    this.question = questionOf(formatQuery(looser), history, now);
    this.loosened = looser.explanation;
    this.ranking = new Ranking(this.question.search, families, this.#order);
    yield* this.ranking.run();
  }

  *similarTitles(): Steps<void> {
    const shown = new Set(this.ranking.matches.map((match) => match.family));
    this.similar = yield* similarTo(this.#typed.query, this.#ground, shown);
  }

  *advice(): Steps<void> {
    const { query } = this.#typed;
    if (this.ranking.count > 0 || query.clauses.length === 0) return;
    const filters = this.#filters();
    let passed = 0;
    for (const family of this.#ground.families) if (yield* filters.advance(family)) passed += 1;
    this.searched = passed;
    this.suggestions = yield* suggestionsFor(query, this.#ground);
  }
}
