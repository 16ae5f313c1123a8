/** Decides which of the best candidates are worth listing although they lack words. */

export type Coverage = Readonly<{ score: number; coverage: number; missing: readonly string[] }>;

type QueryFacts = Readonly<{
  wordCount: number;
  /** How many of the words occur in any conversation. */
  knownCount: number;
  /** Every candidate has matched something already. */
  hasRequiredText: boolean;
}>;

/** A match that lacks words must reach these shares of the best score and of the best coverage. */
const SCORE_SHARE = 0.2;
const COVERAGE_SHARE = 0.25;
/** If even the best match covers less of the query than this, the query is treated as nonsense. */
const LEAST_COVERAGE = 0.2;
/** Two words are enough to count as a match, and so is one that outweighs the rest. */
const ENOUGH = { words: 2, soleWordCoverage: 0.4 };
/** If the best match has every word, partial matches must rank in this many rows, so more words narrow the list. */
const ROWS_BESIDE_COMPLETE = 5;

export function createCutOff(candidates: readonly Coverage[], { wordCount, knownCount, hasRequiredText }: QueryFacts) {
  const hasEnough = ({ coverage, missing }: Coverage) =>
    wordCount - missing.length >= ENOUGH.words || coverage >= ENOUGH.soleWordCoverage;
  const complete = candidates.filter(({ missing }) => missing.length === 0);
  const bestScore = Math.max(0, ...candidates.map(({ score }) => score));
  const bestCoverage = Math.max(0, ...candidates.map(({ coverage }) => coverage));
  const isBestComplete = complete.some(({ score }) => score === bestScore);
  // Only one word matches and the others occur nowhere, as in "banana helicopter window".
  const isStray = 2 * knownCount <= wordCount && wordCount > ENOUGH.words && !candidates.some(hasEnough);
  const isNonsense = (bestCoverage < LEAST_COVERAGE || isStray) && !hasRequiredText;
  const allowsPartial = !isNonsense && (wordCount > 1 || complete.length === 0);

  /** `row` is the candidate's place among them all, from 0. */
  function accepts(candidate: Coverage, row: number): boolean {
    const { score, coverage, missing } = candidate;
    if (missing.length === 0) return true;
    const isStrong = score >= SCORE_SHARE * bestScore && coverage >= COVERAGE_SHARE * bestCoverage;
    if (!allowsPartial || !isStrong) return false;
    return !isBestComplete || (row < ROWS_BESIDE_COMPLETE && wordCount > ENOUGH.words && hasEnough(candidate));
  }
  return { bestScore, bestCoverage, accepts };
}
