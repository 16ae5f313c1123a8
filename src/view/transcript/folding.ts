import { counted } from "../../model/amounts.ts";
import { type Line, type Style, span, truncate } from "../../model/line.ts";
import { mergeRanges, type Range } from "../../model/normalize.ts";
import { safeText } from "../../model/safe-text.ts";
import { type Area, DIM, expandTabs, foldNote, rowsOf } from "./layout.ts";
import { findMatches, markMatches, markRanges } from "./matches.ts";
import { slices } from "./wrap.ts";

/** What stays visible of a folded text, besides the lines around its matches. */
export type Fold = Readonly<{
  head: number;
  tail: number;
  /** The rows that one of these lines may take. */
  rows: number;
}>;

export const ONLY_MATCHES: Fold = { head: 0, tail: 0, rows: 1 };

/** Styles one line of a text without changing it. */
export type Dress = (text: string) => Line;

export function styled(style?: Style): Dress {
  return (text) => [span(text, style)];
}

/** Folded text shows this many matches of each needle. A one-letter query would otherwise unfold everything. */
const MATCHES_SHOWN = 8;

/** Safe text without blank lines at its ends. The first line keeps its indentation. */
export function tidy(text: string): string {
  const safe = safeText(text).trimEnd();
  const firstWord = safe.length - safe.trimStart().length;
  return safe.slice(safe.lastIndexOf("\n", firstWord) + 1);
}

/** Splits ranges of a text among its lines, keyed by line number. */
function rangesByLine(lines: readonly string[], ranges: readonly Range[]): Map<number, Range[]> {
  const byLine = new Map<number, Range[]>();
  let number = 0;
  let start = 0;
  for (const [from, to] of ranges) {
    for (let line = lines[number]; line !== undefined; line = lines[number]) {
      const end = start + line.length;
      if (from < end && to > start) {
        const found = byLine.get(number) ?? [];
        found.push([Math.max(from, start) - start, Math.min(to, end) - start]);
        byLine.set(number, found);
      }
      if (to <= end + 1) break;
      start = end + 1;
      number += 1;
    }
  }
  return byLine;
}

/** Moves a position off the middle of a surrogate pair. */
function whole(text: string, at: number): number {
  return (text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at;
}

/** Returns about one row of text around each match. A short line is returned whole. */
function windows(text: string, ranges: readonly Range[], length: number, width: number): Range[] {
  if (text.length <= length + width) return [[0, text.length]];
  return mergeRanges(
    ranges.map(([start, end]): Range => {
      const from = start < width / 2 ? 0 : start - Math.floor(width / 3);
      const to = Math.min(text.length, Math.max(end, from + length - 2));
      return [whole(text, from), whole(text, to)];
    }),
  );
}

function matchingRows(text: string, ranges: readonly Range[], fold: Fold, area: Area, dress: Dress): Line[] {
  const parts = windows(text, ranges, fold.rows * area.width, area.width);
  return slices(markRanges(dress(text), ranges), parts).flatMap((part, index) => {
    const [from = 0, to = 0] = parts[index] ?? [];
    const line = [span(from > 0 ? "…" : "", DIM), ...part, span(to < text.length ? "…" : "", DIM)];
    return rowsOf(markMatches(line, area.needles), area);
  });
}

function startingRows(text: string, fold: Fold, area: Area, dress: Dress): Line[] {
  const end = whole(text, fold.rows * area.width + 1);
  const line = expandTabs(markMatches(slices(dress(text), [[0, end]]).flat(), area.needles));
  if (fold.rows === 1) return [truncate(end < text.length ? [...line, span("…", DIM)] : line, area.width)];
  const rows = rowsOf(line, area);
  return end < text.length ? [...rows, foldNote(counted(text.length - end, "more character"), area)] : rows;
}

/** The numbers of the lines to show, in order. One line is never folded, since its note would take as much room. */
function linesToShow(count: number, fold: Fold, matching: Iterable<number>): Range[] {
  const wanted: Range[] = [
    [0, fold.head],
    [count - fold.tail, count],
    ...Array.from(matching, (at): Range => [at - 1, at + 2]),
  ];
  const widened = wanted.filter(([from, to]) => from < to).map(([from, to]): Range => [from <= 1 ? 0 : from, to + 1]);
  return mergeRanges(widened).map(([from, to]) => [from, to >= count ? count : to - 1]);
}

function foldedRows(text: string, fold: Fold, area: Area, dress: Dress): Line[] {
  const ranges = findMatches(text, area.needles, MATCHES_SHOWN);
  if (ranges.length === 0 && fold.head + fold.tail === 0) return [];
  const lines = text.split("\n");
  const matching = rangesByLine(lines, ranges);
  const rows: Line[] = [];
  let next = 0;
  for (const [from, to] of linesToShow(lines.length, fold, matching.keys())) {
    if (from > next) rows.push(foldNote(counted(from - next, "line"), area));
    lines.slice(from, to).forEach((line, index) => {
      const found = matching.get(from + index);
      const shown = found ? matchingRows(line, found, fold, area, dress) : startingRows(line, fold, area, dress);
      for (const row of shown) rows.push(row);
    });
    next = to;
  }
  if (next < lines.length) rows.push(foldNote(counted(lines.length - next, "line"), area));
  return rows;
}

function openRows(text: string, area: Area, dress: Dress): Line[] {
  const lines = text.split("\n");
  const matching = rangesByLine(lines, findMatches(text, area.needles));
  return lines.flatMap((line, at) => rowsOf(markRanges(dress(line), matching.get(at) ?? []), area));
}

/** A transcript's text, line for line: all of it if `fold` is null. What stays folded is never styled or wrapped. */
export function textRows(raw: string, fold: Fold | null, area: Area, dress: Dress = styled()): Line[] {
  if (fold === ONLY_MATCHES && area.needles.length === 0) return [];
  const text = tidy(raw);
  if (text === "") return [];
  return fold ? foldedRows(text, fold, area, dress) : openRows(text, area, dress);
}
