/** Answers one list request, and sends the listing again as more of it is known. */
import { Answer, type Question } from "../../search/answer.ts";
import type { Family } from "../../search/catalog.ts";
import { isAutomated } from "../../search/filters.ts";
import type { Ground } from "../../search/loosen.ts";
import type { Steps } from "../../search/scanner.ts";
import type { Listing, ListRequest, Row } from "../../view/news.ts";
import type { Findings } from "./findings.ts";

/** The first rows are sent after this long, and later ones at four times the interval each time. */
const FIRST_SENDING_MS = 5;
const LONGEST_INTERVAL_MS = 200;
/** More than a screen holds. The hits of the rows below are filled in afterwards. */
const VISIBLE_ROWS = 24;

export type Listener = Readonly<{
  findingsOf(question: Question): Findings;
  /** Every source has been read, so a word that was not found is really not there. */
  indexed: boolean;
  send(listing: Listing): void;
}>;

type Placed = Readonly<{ family: Family; group: Row["group"]; rank: readonly number[] }>;

export class Lister {
  readonly #request: ListRequest;
  readonly #listener: Listener;
  readonly #answer: Answer;
  readonly #inProject: (family: Family) => boolean;
  readonly #folds: boolean;
  #done = false;

  constructor(request: ListRequest, question: Question, ground: Ground, listener: Listener) {
    const { history } = ground;
    const project = history.currentProject?.project;
    this.#request = request;
    this.#listener = listener;
    this.#inProject = ({ session }) => project !== undefined && history.folderOf(session)?.project === project;
    this.#answer = new Answer(question, ground, { sort: request.sort, isHere: (family) => this.#isHere(family) });
    const asksForThem = question.query.clauses
      .flat()
      .some((term) => term.type === "filter" && term.values.includes("auto"));
    this.#folds = !request.showAutomated && !asksForThem && !listener.findingsOf(question).points;
  }

  /** `inParts`: send what is known while the search goes on. */
  *search(inParts: boolean): Steps<void> {
    const answer = this.#answer;
    const sending = (steps: Steps<void>) => (inParts ? this.#sendingAsItGoes(steps) : steps);
    yield* sending(answer.exact());
    if (inParts && answer.ranking.count > 0 && answer.question.search.words.length > 0) yield* this.#send();
    if (this.#listener.indexed) yield* sending(answer.loose());
    yield* answer.similarTitles();
    if (this.#listener.indexed) yield* answer.advice();
    this.#done = true;
    yield* this.#send();
  }

  /** Fills in what can wait: counts of matches, and the hits of rows further down. */
  *details(): Steps<void> {
    const findings = this.#listener.findingsOf(this.#answer.question);
    const matched = this.#placed().rows.filter(({ group }) => group !== "similar");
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
    const counts = { here: 0, elsewhere: 0, similar: 0, folded: 0, searched: 0 };
    this.#listener.send({ ...this.#frame(), rows: [], counts, settled: true, done: true, fault });
  }

  #isHere(family: Family): boolean {
    return this.#request.scope === "project" && this.#inProject(family);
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
    const counts = { here: 0, elsewhere: 0, similar: similar.length, folded: 0, searched };
    const rows: Placed[] = [];
    for (const match of ranking.matches) {
      const { family } = match;
      const group = this.#folds && isAutomated(family.session) ? "folded" : this.#isHere(family) ? "here" : "elsewhere";
      counts[group] += 1;
      if (group !== "folded" && rows.length < this.#request.limit)
        rows.push({ family, group, rank: this.#answer.rankOf(match) });
    }
    for (const family of similar)
      if (rows.length < this.#request.limit) rows.push({ family, group: "similar", rank: this.#answer.rankOf(family) });
    return { rows, counts };
  }

  #frame() {
    const { loosened, question, suggestions } = this.#answer;
    return { request: this.#request, loosened, shownQuery: question.text, suggestions, fault: null };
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
