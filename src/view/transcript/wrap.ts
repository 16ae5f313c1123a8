import { getLineText, type Line, type Span, toSpan, truncate } from "../../model/line.ts";
import type { Range } from "../../model/normalize.ts";
import { isPrintableAscii, measureGrapheme, splitGraphemes } from "../../model/width.ts";

const SPACE = 0x20;
/** Marks the second and later code units of a character. */
const INSIDE = 0xffff;
/** Punctuation that may not start a row of Chinese or Japanese. */
const CLOSING = "、。，．：；！？）」』】〕〉》ー";

/** For each code unit of the line, the cells of the character that starts there. */
function measureCells(line: Line, length: number): Uint16Array {
  const cells = new Uint16Array(length).fill(1);
  let offset = 0;
  for (const { text } of line) {
    if (isPrintableAscii(text)) {
      offset += text.length;
      continue;
    }
    for (const grapheme of splitGraphemes(text)) {
      cells[offset] = measureGrapheme(grapheme);
      for (let unit = 1; unit < grapheme.length; unit++) cells[offset + unit] = INSIDE;
      offset += grapheme.length;
    }
  }
  return cells;
}

/** Where the row that begins at `start` ends: at the last gap between words, or beside a wide character, that fits. */
function findRowEnd(text: string, cells: Uint16Array, start: number, width: number): number {
  let used = 0;
  let gap = start;
  let afterWord = false;
  let afterWide = false;
  for (let at = start; at < text.length; at++) {
    const size = cells[at] ?? 0;
    if (size === INSIDE) continue;
    const space = text.charCodeAt(at) === SPACE && cells[at + 1] !== INSIDE;
    if (afterWord && (space || ((size > 1 || afterWide) && !CLOSING.includes(text.charAt(at))))) gap = at;
    if (used + size > width && at > start) return gap > start ? gap : at;
    used += size;
    afterWord = !space;
    afterWide = size > 1;
  }
  return text.length;
}

/** The parts of a line that lie in each range. The ranges are in order and do not overlap. */
export function sliceLine(line: Line, ranges: readonly Range[]): Line[] {
  let index = 0;
  let offset = 0;
  return ranges.map(([from, to]) => {
    const parts: Span[] = [];
    for (let part = line[index]; part && offset < to; part = line[index]) {
      const text = part.text.slice(Math.max(0, from - offset), to - offset);
      if (text !== "") parts.push(toSpan(text, part.style));
      if (offset + part.text.length > to) break;
      offset += part.text.length;
      index += 1;
    }
    return parts;
  });
}

/** Breaks a line into rows of at most `width` cells, keeping its styles. Only the spaces at a break are dropped. */
export function wrap(line: Line, width: number): Line[] {
  const text = getLineText(line);
  if (text === "" || (text.length <= width && isPrintableAscii(text))) return [line];
  const cells = measureCells(line, text.length);
  const ranges: Range[] = [];
  for (let start = 0; start < text.length; ) {
    const end = findRowEnd(text, cells, start, width);
    ranges.push([start, end]);
    start = end;
    while (text.charCodeAt(start) === SPACE && cells[start + 1] !== INSIDE) start += 1;
  }
  const rows = sliceLine(line, ranges);
  // A character that is wider than a row gets one to itself, and still does not fit.
  return cells.some((size) => size > width && size !== INSIDE) ? rows.map((row) => truncate(row, width)) : rows;
}
