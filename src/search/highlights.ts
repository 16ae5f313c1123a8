/** What to highlight in one session tree's text: only what counted towards its rank. */

import { locateNeedles, type Needle, removeRepeatedNeedles } from "../model/needles.ts";
import { mergeRanges, type Range } from "../model/normalize.ts";
import type { Resumable } from "../model/resumable.ts";
import type { SessionTree } from "./catalog.ts";
import type { CompiledQuery, ResolvedQuery } from "./compiled-query.ts";
import type { TermMatcher } from "./term-matcher.ts";

/** One word of the query. `matchers` narrow down where its needles can be in tool text; a pattern among them has no needle. */
export type WordHighlight = Readonly<{ needles: readonly Needle[]; matchers: readonly TermMatcher[] }>;

const RANGES_OF_NEEDLE = 20;

export class Highlights {
  readonly words: readonly WordHighlight[];
  readonly #needles: readonly Needle[];
  readonly #patterns: readonly TermMatcher[];

  /** `others` are highlighted too, but do not make a step count as a match. */
  constructor(words: readonly WordHighlight[], others: readonly Needle[] = []) {
    this.words = words;
    this.#needles = removeRepeatedNeedles([...words.flatMap(({ needles }) => needles), ...others]);
    this.#patterns = words.flatMap(({ matchers }) => matchers).filter(({ needle }) => !needle);
  }

  findRanges(text: string): Range[] {
    const matched = this.#patterns.flatMap((pattern) => pattern.findRanges(text, RANGES_OF_NEEDLE));
    const ranges = mergeRanges([...locateNeedles(text, this.#needles, RANGES_OF_NEEDLE), ...matched]);
    return ranges.filter(([start, end]) => end > start);
  }

  /** For a pattern, the needles are whatever it matches in these texts. */
  listNeedles(texts: readonly string[], limit: number): Needle[] {
    const matched = this.#patterns.flatMap((pattern) => pattern.listNeedles(texts, 50 * limit));
    return removeRepeatedNeedles([...this.#needles, ...matched.filter((text) => text.trim() !== "")]).slice(0, limit);
  }
}

const highlightExactly = (matchers: readonly TermMatcher[]): WordHighlight => ({
  needles: matchers.flatMap(({ needle, text }) => (needle ? text : [])),
  matchers,
});

/** With `insideWords`, a short word is highlighted also where it is only a part of one. */
export function* chooseHighlights(
  { search, plain, isExact }: CompiledQuery,
  resolved: ResolvedQuery | null,
  tree: SessionTree,
  { insideWords = false } = {},
): Resumable<Highlights> {
  const { scanner, choices, callFilters } = search;
  const words = choices.map(highlightExactly);
  const filterValues = callFilters.flatMap((filter) => filter.values);
  if (!resolved) return new Highlights([], filterValues);
  if (isExact) return new Highlights(words);
  const phrase = scanner.getMatcher(plain.phrase);
  if (plain.pastes.length > 0 && (yield* scanner.find(phrase, tree)))
    return new Highlights([...words, highlightExactly([phrase])]);
  for (const { isStrict, isCode, matcher, correction, needles } of resolved.words) {
    if (isStrict) continue;
    const matchers = correction ? [matcher, correction] : [matcher];
    let isWhole = false;
    for (const each of isCode ? matchers : []) isWhole ||= (yield* scanner.find(each, tree)) !== null;
    const inside = insideWords || correction ? highlightExactly(matchers).needles : [];
    words.push(isWhole ? highlightExactly(matchers) : { needles: [...needles, ...inside], matchers });
  }
  return new Highlights(words, plain.words.length > 1 ? [{ text: plain.phrase, as: "prefix" }] : []);
}
