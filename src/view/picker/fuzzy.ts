/** Filters a picker's rows. A typed word matches as a substring or, failing that, as a subsequence of one cell. */
import {
  locate,
  mergeRanges,
  normalize,
  normalizeToBytes,
  type Range,
  toOriginalRanges,
} from "../../model/normalize.ts";

/** Letters that lie further apart than this are there by chance. */
const MOST_SKIPPED = 24;

export type FuzzyQuery = Readonly<{ wanted: readonly string[]; unwanted: readonly string[] }>;
type FuzzyMatch = Readonly<{ skipped: number; ranges: readonly Range[] }>;

export function parseFuzzyQuery(typed: string): FuzzyQuery {
  const words = normalize(typed).split(/\s+/);
  return {
    wanted: words.filter((word) => word !== "" && !word.startsWith("!")),
    unwanted: words.flatMap((word) => (word.startsWith("!") && word.slice(1)) || []),
  };
}

/** Finds the tightest occurrence of the word's letters, in order, in a normalized text. */
function matchLetters(text: string, word: string): FuzzyMatch | null {
  const letters = [...word];
  let best: FuzzyMatch | null = null;
  for (let start = text.indexOf(letters[0] ?? ""); start >= 0; start = text.indexOf(letters[0] ?? "", start + 1)) {
    const ranges: Range[] = [];
    let end = start;
    for (const letter of letters) {
      const at = text.indexOf(letter, end);
      if (at < 0) return best;
      end = at + letter.length;
      ranges.push([at, end]);
    }
    const skipped = end - start - word.length;
    if (skipped < (best?.skipped ?? MOST_SKIPPED + 1)) best = { skipped, ranges };
  }
  return best;
}

function computeCost(cells: readonly string[], word: string): number {
  if (cells.some((cell) => cell.includes(word))) return 0;
  return Math.min(...cells.map((cell) => matchLetters(cell, word)?.skipped ?? Number.POSITIVE_INFINITY));
}

/** Returns the indexes of the matching rows, closest first. The cells must be normalized. Ties keep their order. */
export function filterRows(rows: readonly (readonly string[])[], { wanted, unwanted }: FuzzyQuery): number[] {
  const costs = rows.map((cells) =>
    unwanted.some((word) => cells.some((cell) => cell.includes(word)))
      ? Number.POSITIVE_INFINITY
      : wanted.reduce((sum, word) => sum + computeCost(cells, word), 0),
  );
  const found = costs.flatMap((cost, index) => (Number.isFinite(cost) ? { cost, index } : []));
  return found.sort((a, b) => a.cost - b.cost).map(({ index }) => index);
}

function findLetterRanges(text: string, word: string): Range[] {
  const normalized = normalizeToBytes(text).toString();
  const toByteOffset = (offset: number) => Buffer.byteLength(normalized.slice(0, offset));
  const ranges = matchLetters(normalized, word)?.ranges ?? [];
  return toOriginalRanges(text, mergeRanges(ranges.map(([start, end]) => [toByteOffset(start), toByteOffset(end)])));
}

/** What to mark in each cell of a row that matches. */
export function findCellRanges(cells: readonly string[], { wanted }: FuzzyQuery): Range[][] {
  const byWord = wanted.map((word) => {
    const whole = cells.map((cell) => locate(cell, [word]));
    return whole.some((ranges) => ranges.length > 0) ? whole : cells.map((cell) => findLetterRanges(cell, word));
  });
  return cells.map((_, column) => mergeRanges(byWord.flatMap((ranges) => ranges[column] ?? [])));
}
