import { pluralize } from "../../model/amounts.ts";
import { findCodeBlocks } from "../../model/code-blocks.ts";
import { type Line, type Style, toSpan, truncate } from "../../model/line.ts";
import { mergeRanges, type Range } from "../../model/normalize.ts";
import { trimBlankLines } from "../../model/safe-text.ts";
import { DIM } from "../widgets/theme.ts";
import { expandTabs, renderFoldNote, type TextArea, wrapIndented } from "./layout.ts";
import { findMatches, markMatches, markRanges } from "./matches.ts";
import { tagBlock, tagWhole } from "./row-source.ts";
import { sliceLine } from "./wrap.ts";

/** What stays visible of a folded text, besides the lines around its matches. */
export type Fold = Readonly<{
  head: number;
  tail: number;
  /** The rows that one of these lines may take. */
  rows: number;
}>;

export const END_OF_FAILURE: Fold = { head: 0, tail: 3, rows: 1 };
export const ONLY_MATCHES: Fold = { head: 0, tail: 0, rows: 1 };

/** Styles one line of a text without changing it. */
export type LineStyler = (text: string) => Line;

export function createStyler(style?: Style): LineStyler {
  return (text) => [toSpan(text, style)];
}

/** Folded text shows this many matches of each needle. A one-letter query would otherwise unfold everything. */
const MATCHES_SHOWN = 8;

/** Splits ranges of a text among its lines, keyed by line number. */
function groupRangesByLine(lines: readonly string[], ranges: readonly Range[]): Map<number, Range[]> {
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
function alignToCodePoint(text: string, at: number): number {
  return (text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at;
}

/** Returns about one row of text around each match. A short line is returned whole. */
function findMatchWindows(text: string, ranges: readonly Range[], length: number, width: number): Range[] {
  if (text.length <= length + width) return [[0, text.length]];
  return mergeRanges(
    ranges.map(([start, end]): Range => {
      const from = start < width / 2 ? 0 : start - Math.floor(width / 3);
      const to = Math.min(text.length, Math.max(end, from + length - 2));
      return [alignToCodePoint(text, from), alignToCodePoint(text, to)];
    }),
  );
}

function renderMatchingLine(text: string, ranges: readonly Range[], fold: Fold, area: TextArea, styleLine: LineStyler) {
  const parts = findMatchWindows(text, ranges, fold.rows * area.width, area.width);
  return sliceLine(markRanges(styleLine(text), ranges), parts).flatMap((part, index) => {
    const [from = 0, to = 0] = parts[index] ?? [];
    const line = [toSpan(from > 0 ? "…" : "", DIM), ...part, toSpan(to < text.length ? "…" : "", DIM)];
    return wrapIndented(markMatches(line, area.needles), area);
  });
}

function renderLineStart(text: string, fold: Fold, area: TextArea, styleLine: LineStyler): Line[] {
  const end = alignToCodePoint(text, fold.rows * area.width + 1);
  const line = expandTabs(markMatches(sliceLine(styleLine(text), [[0, end]]).flat(), area.needles));
  if (fold.rows === 1)
    return tagWhole([truncate(end < text.length ? [...line, toSpan("…", DIM)] : line, area.width)], text);
  const rows = wrapIndented(line, area);
  return end < text.length ? [...rows, renderFoldNote(pluralize(text.length - end, "more character"), area)] : rows;
}

/** The numbers of the lines to show, in order. One line is never folded, since its note would take as much room. */
function chooseVisibleLines(count: number, fold: Fold, matching: Iterable<number>): Range[] {
  const wanted: Range[] = [
    [0, fold.head],
    [count - fold.tail, count],
    ...Array.from(matching, (at): Range => [at - 1, at + 2]),
  ];
  const widened = wanted.filter(([from, to]) => from < to).map(([from, to]): Range => [from <= 1 ? 0 : from, to + 1]);
  return mergeRanges(widened).map(([from, to]) => [from, to >= count ? count : to - 1]);
}

/** Returns a function that tags the rows of a line, given its number, if that line is in a code block. */
function createBlockTagger(text: string, { fenced }: TextArea): (rows: Line[], at: number) => Line[] {
  const blocks = fenced ? findCodeBlocks(text) : [];
  let next = 0;
  return (rows, at) => {
    while ((blocks[next]?.to ?? Number.POSITIVE_INFINITY) <= at) next += 1;
    const block = blocks[next];
    return block && block.from <= at ? tagBlock(rows, block) : rows;
  };
}

function renderFolded(text: string, fold: Fold, area: TextArea, styleLine: LineStyler): Line[] {
  const ranges = findMatches(text, area.needles, MATCHES_SHOWN);
  if (ranges.length === 0 && fold.head + fold.tail === 0) return [];
  const lines = text.split("\n");
  const matching = groupRangesByLine(lines, ranges);
  const tag = createBlockTagger(text, area);
  const rows: Line[] = [];
  let next = 0;
  for (const [from, to] of chooseVisibleLines(lines.length, fold, matching.keys())) {
    if (from > next) rows.push(renderFoldNote(pluralize(from - next, "line"), area));
    lines.slice(from, to).forEach((line, index) => {
      const found = matching.get(from + index);
      const shown = found
        ? renderMatchingLine(line, found, fold, area, styleLine)
        : renderLineStart(line, fold, area, styleLine);
      for (const row of tag(shown, from + index)) rows.push(row);
    });
    next = to;
  }
  if (next < lines.length) rows.push(renderFoldNote(pluralize(lines.length - next, "line"), area));
  return rows;
}

function renderUnfolded(text: string, area: TextArea, styleLine: LineStyler): Line[] {
  const lines = text.split("\n");
  const matching = groupRangesByLine(lines, findMatches(text, area.needles));
  const tag = createBlockTagger(text, area);
  return lines.flatMap((line, at) => tag(wrapIndented(markRanges(styleLine(line), matching.get(at) ?? []), area), at));
}

/** A transcript's text, line for line: all of it if `fold` is null. What stays folded is never styled or wrapped. */
export function renderText(raw: string, fold: Fold | null, area: TextArea, styleLine = createStyler()): Line[] {
  if (fold === ONLY_MATCHES && area.needles.length === 0) return [];
  const text = trimBlankLines(raw);
  if (text === "") return [];
  return fold ? renderFolded(text, fold, area, styleLine) : renderUnfolded(text, area, styleLine);
}

/** Unlike `renderText`, it keeps the blank lines at both ends. */
export function renderSource(text: string, area: TextArea): Line[] {
  return renderUnfolded(text, area, createStyler());
}
