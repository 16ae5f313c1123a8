/** Answers one list request, and sends the listing again as more of it is known. */

import type { Steps } from "../../model/pausing.ts";
import { Answer, type Question } from "../../search/answer.ts";
import type { Family } from "../../search/catalog.ts";
import { isAutomated } from "../../search/filters.ts";
import type { Ground } from "../../search/loosen.ts";
import { foundByMeaning, type Meant, type Nearness } from "../../search/meaning.ts";
import { asksFor, type Query } from "../../search/query.ts";
import { namedById } from "../../search/ranking.ts";
import { amongHidden } from "../../search/suggestions.ts";
import type { Listing, ListRequest, Row } from "../../view/news.ts";
import type { Findings } from "./findings.ts";

/** The first rows are sent after this long, and later ones at four times the interval each time. */
const FIRST_SENDING_MS = 3;
const LONGEST_INTERVAL_MS = 200;
/** More than a screen holds. The hits of the rows below are filled in afterwards. */
const VISIBLE_ROWS = 24;

export type Listener = Readonly<{
  findingsOf(question: Question): Findings;
  /** Every source has been read, so a word that was not found is really not there. */
  indexed: boolean;
  /** Null if the query is not searched by meaning. */
  nearness: Nearness | "awaited" | null;
  send(listing: Listing): void;
}>;

type Placed = Readonly<{ family: Family; group: Row["group"]; rank: readonly number[] }>;

/** A hidden session is listed only for one who asks for the hidden ones, or for that one by its id. */
function leftOut({ showAll }: ListRequest, { query }: Question, families: readonly Family[]): Set<Family> {
  const hidden = showAll || asksFor(query, "hidden") ? [] : families.filter(({ session }) => session.hidden);
  const named = namedById(query, hidden);
  return new Set(hidden.filter((family) => !named.includes(family)));
}

export class Lister {
  readonly #request: ListRequest;
  readonly #listener: Listener;
  readonly #answer: Answer;
  readonly #inProject: (family: Family) => boolean;
  readonly #folds: boolean;
  /** There is nothing to rank by, so the pinned sessions come first. */
  readonly #browses: boolean;
  readonly #hidden: ReadonlySet<Family>;
  readonly #typed: Query;
  readonly #ground: Ground;
  #meant: readonly Meant[] = [];
  #hiddenMatches = 0;
  #done = false;

  constructor(request: ListRequest, question: Question, ground: Ground, listener: Listener) {
    const { history } = ground;
    const project = history.currentProject?.project;
    this.#request = request;
    this.#listener = listener;
    this.#inProject = ({ session }) => project !== undefined && history.folderOf(session)?.project === project;
    this.#browses = !listener.findingsOf(question).points;
    this.#folds = this.#browses && !request.showAll && !asksFor(question.query, "auto");
    this.#hidden = leftOut(request, question, ground.families);
    this.#typed = question.query;
    const isShown = (family: Family) => !this.#hidden.has(family);
    this.#ground = this.#hidden.size > 0 ? { ...ground, families: ground.families.filter(isShown) } : ground;
    this.#answer = new Answer(question, this.#ground, {
      sort: request.sort,
      isHere: (family) => this.#isHere(family),
      isOnTop: (family) => this.#isOnTop(family),
      wanted: request.reach === null ? request.limit : Number.POSITIVE_INFINITY,
    });
  }

  /** `inParts`: send what is known while the search goes on. */
  *search(inParts: boolean): Steps<void> {
    const answer = this.#answer;
    const sending = (steps: Steps<void>) => (inParts ? this.#sendingAsItGoes(steps) : steps);
    yield* sending(answer.exact());
    if (inParts && answer.ranking.count > 0 && answer.question.search.words.length > 0) yield* this.#send();
    for (const family of this.#hidden) if (yield* answer.question.search.advance(family)) this.#hiddenMatches += 1;
    // Guesses would cover the offer of the exact matches.
    if (answer.ranking.count > 0 || this.#hiddenMatches === 0) {
      if (this.#listener.indexed) yield* sending(answer.loose());
      yield* answer.similarTitles();
      yield* this.#addMeant();
    }
    if (this.#listener.indexed) yield* answer.advice();
    this.#done = true;
    yield* this.#send();
  }

  /** Fills in what can wait: counts of matches, and the hits of rows further down. */
  *details(): Steps<void> {
    const findings = this.#listener.findingsOf(this.#answer.question);
    const matched = this.#placed().rows.filter(({ group }) => group !== "similar" && group !== "meaning");
    if (!findings.points) return;
    const fill = function* (rows: readonly Placed[]) {
      for (const { family } of rows) yield* findings.locate(family);
      for (const { family } of rows) yield* findings.steps(family);
    };
    for (let from = 0; from < matched.length; from += from === 0 ? VISIBLE_ROWS : matched.length) {
      yield* fill(matched.slice(from, from === 0 ? VISIBLE_ROWS : undefined));
      yield* this.#send();
    }
  }

  fail(fault: string): void {
    const counts = { here: 0, elsewhere: 0, similar: 0, meaning: 0, folded: 0, hidden: 0, searched: 0 };
    this.#listener.send({ ...this.#frame(), rows: [], counts, settled: true, done: true, fault });
  }

  /** These come last, so that their arrival moves no row. */
  *#addMeant(): Steps<void> {
    const { nearness, findingsOf } = this.#listener;
    if (nearness === null || nearness === "awaited") return;
    const { ranking, similar, question } = this.#answer;
    const shown = [...ranking.matches.map(({ family }) => family), ...similar];
    this.#meant = yield* foundByMeaning(this.#typed, nearness.near, this.#ground, shown);
    for (const { family, passage } of this.#meant) findingsOf(question).pointAt(family, passage);
  }

  #isHere(family: Family): boolean {
    return this.#request.scope === "project" && this.#inProject(family);
  }

  #isOnTop({ session }: Family): boolean {
    return this.#browses && session.pinned === true;
  }

  /** A session that the user has marked is not just one of a program's many. */
  #isFolded({ session }: Family): boolean {
    return this.#folds && isAutomated(session) && !session.pinned && !session.hidden;
  }

  *#sendingAsItGoes(steps: Steps<void>): Steps<void> {
    let [interval, sent] = [FIRST_SENDING_MS, 0];
    let due = performance.now() + interval;
    for (const _ of steps) {
      yield;
      const { count } = this.#answer.ranking;
      if (count === sent || performance.now() < due) continue;
      yield* this.#send();
      [interval, sent] = [Math.min(4 * interval, LONGEST_INTERVAL_MS), count];
      due = performance.now() + interval;
    }
  }

  #placed(): { rows: Placed[]; counts: Listing["counts"] } {
    const { ranking, similar, searched } = this.#answer;
    const counts = {
      here: 0,
      elsewhere: 0,
      similar: similar.length,
      meaning: this.#meant.length,
      folded: 0,
      hidden: this.#hiddenMatches,
      searched,
    };
    const { limit, reach } = this.#request;
    const { matches } = ranking;
    const last = reach === null ? -1 : matches.findIndex(({ family }) => family.session.key === reach);
    const rows: Placed[] = [];
    for (const [place, match] of matches.entries()) {
      const { family } = match;
      const group = this.#isFolded(family) ? "folded" : this.#isHere(family) ? "here" : "elsewhere";
      counts[group] += 1;
      if (group !== "folded" && (rows.length < limit || place <= last))
        rows.push({ family, group: this.#isOnTop(family) ? "pinned" : group, rank: this.#answer.rankOf(match) });
    }
    for (const family of similar)
      if (rows.length < limit) rows.push({ family, group: "similar", rank: this.#answer.rankOf(family) });
    for (const { family, rank } of this.#meant) if (rows.length < limit) rows.push({ family, group: "meaning", rank });
    return { rows, counts };
  }

  #frame() {
    const { loosened, question, ranking } = this.#answer;
    const offered = ranking.count === 0 && this.#hiddenMatches > 0;
    const { nearness } = this.#listener;
    const awaited = nearness === "awaited";
    const suggestions = [
      ...(offered ? [amongHidden(question.query, this.#hiddenMatches)] : []),
      // Rows may yet take their place, and one of them would be selected by then.
      ...(awaited && !offered ? [] : this.#answer.suggestions),
    ];
    const meaning = awaited ? "Searching by meaning…" : nearness?.note;
    return { request: this.#request, loosened, shownQuery: question.text, suggestions, fault: null, meaning };
  }

  *#send(): Steps<void> {
    const findings = this.#listener.findingsOf(this.#answer.question);
    const { rows, counts } = this.#placed();
    const settled = this.#done || (rows.length > 0 && this.#answer.ranking.settled);
    for (const { family, group } of rows.slice(0, VISIBLE_ROWS))
      if (group !== "similar") yield* findings.locate(family);
    const drawn = rows.map(({ family, group, rank }) => ({
      ...findings.row(family, group, this.#inProject(family)),
      rank,
    }));
    this.#listener.send({ ...this.#frame(), rows: drawn, counts, settled, done: this.#done });
  }
}
