import { locate } from "../../model/fold.ts";
import { safeLine } from "../../model/safe-text.ts";
import type { Question } from "../../search/answer.ts";
import type { Family } from "../../search/catalog.ts";
import type { Call } from "../../search/filters.ts";
import type { History } from "../../search/history.ts";
import { matchingSteps } from "../../search/matching-steps.ts";
import { labelOf, lineOf, passageAt, rangesOf } from "../../search/passage.ts";
import type { Spot, Steps } from "../../search/scanner.ts";
import type { Row, RowHit } from "../../view/news.ts";

/** What a question finds within each family. It is worked out when first asked for, and kept. */
export class Findings {
  readonly question: Question;
  readonly #history: History;
  readonly #hits = new WeakMap<Family, Omit<RowHit, "count"> | null>();
  readonly #steps = new WeakMap<Family, readonly Call[]>();

  constructor(question: Question, history: History) {
    this.question = question;
    this.#history = history;
  }

  /** Whether the question has anything to point at. */
  get points(): boolean {
    const { words, callFilters } = this.question.search;
    return words.length + callFilters.length > 0;
  }

  *steps(family: Family): Steps<readonly Call[]> {
    const steps = this.#steps.get(family) ?? (yield* matchingSteps(this.#history, this.question.search, family));
    this.#steps.set(family, steps);
    return steps;
  }

  /** Works out the family's hit, for `row`. */
  *locate(family: Family): Steps<void> {
    if (!this.points || this.#hits.has(family)) return;
    const spot = yield* this.question.search.bestSpot(family);
    this.#hits.set(family, spot && this.#hitAt(spot, family));
  }

  #hitAt(spot: Spot, family: Family): Omit<RowHit, "count"> | null {
    const { words, callFilters } = this.question.search;
    const passage = passageAt(this.#history, spot, words);
    if (!passage) return null;
    const text = lineOf(passage, this.#history.context.host.home);
    const filtered = callFilters.flatMap((filter) => filter.values);
    const ranges = words.length > 0 ? rangesOf(text, words) : locate(text, filtered);
    return { label: spot.session === family.session ? labelOf(passage.stored.entry) : "subagent", text, ranges };
  }

  row(family: Family, group: Row["group"], inCurrentProject: boolean): Row {
    const { session } = family;
    const folder = this.#history.folderOf(session);
    const hit = this.#hits.get(family);
    return {
      session,
      group,
      project: this.#history.projectOf(session),
      inCurrentProject,
      live: this.#history.liveOf(session),
      state: this.#history.stateOf(session).state,
      folder: folder?.path ?? null,
      folderGone: folder?.exists === false,
      currentBranch: folder?.branch ?? null,
      forks: this.#history.catalog.forksOf(session).length,
      titleRanges: rangesOf(safeLine(session.title), this.question.search.words),
      hit: hit ? { ...hit, count: this.#steps.get(family)?.length ?? null } : null,
    };
  }
}
