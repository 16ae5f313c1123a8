import { locate } from "../../model/fold.ts";
import type { Steps } from "../../model/pausing.ts";
import { safeLine } from "../../model/safe-text.ts";
import type { Question } from "../../search/answer.ts";
import type { Family } from "../../search/catalog.ts";
import type { Call } from "../../search/filters.ts";
import type { History } from "../../search/history.ts";
import { matchingSteps } from "../../search/matching-steps.ts";
import { labelOf, lineOf, type Passage, passageAt, rangesOf } from "../../search/passage.ts";
import type { Row, RowHit } from "../../view/news.ts";

/** What a question finds within each family. It is worked out when first asked for, and kept. */
export class Findings {
  readonly question: Question;
  readonly #history: History;
  readonly #hits = new WeakMap<Family, Omit<RowHit, "count"> | null>();
  readonly #steps = new WeakMap<Family, readonly Call[]>();
  readonly #meant = new WeakMap<Family, Passage>();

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
    const passage = yield* this.bestPassage(family);
    this.#hits.set(family, passage && this.#hitAt(passage, family));
  }

  /** For a family that was found by the meaning of this passage. */
  pointAt(family: Family, passage: Passage): void {
    this.#meant.set(family, passage);
    this.#hits.set(family, this.#hitAt(passage, family));
  }

  *bestPassage(family: Family): Steps<Passage | null> {
    const meant = this.#meant.get(family);
    if (meant) return meant;
    const spot = yield* this.question.search.bestSpot(family);
    return spot && passageAt(this.#history, spot, this.question.search.words);
  }

  #hitAt(passage: Passage, family: Family): Omit<RowHit, "count"> {
    const { words, callFilters } = this.question.search;
    const text = lineOf(passage, this.#history.context.host.home);
    const filtered = callFilters.flatMap((filter) => filter.values);
    const ranges = words.length > 0 ? rangesOf(text, words) : locate(text, filtered);
    return { label: passage.session === family.session ? labelOf(passage.stored.entry) : "subagent", text, ranges };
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
