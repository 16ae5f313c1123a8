import { getLineText, type Line, measureLine, restyle, type Style, toSpan, truncate } from "../../model/line.ts";
import type { Needle } from "../../model/needles.ts";
import type { Range } from "../../model/normalize.ts";
import { measureText } from "../../model/width.ts";
import { DIM } from "../widgets/theme.ts";
import { isMatch, markMatches } from "./matches.ts";
import { createMargin, tagWhole, tagWrapped } from "./row-source.ts";
import { sliceLine, wrap } from "./wrap.ts";

/** The room that a part of a step is drawn in, and what every part needs to know. */
export type TextArea = Readonly<{
  width: number;
  needles: readonly Needle[];
  highlight: boolean;
  openKey: string | null;
  /** Each line starts with a sign, as in a diff. Its later rows leave that column empty. */
  signed?: boolean;
  /** The text is Markdown that is shown as it was written, so fences mark its code blocks. */
  fenced?: boolean;
}>;

const TAB_STOP = 4;
/** Text keeps at least this many cells; a margin that would leave it fewer is dropped. */
const LEAST_ROOM = 6;

/** Longer lines of prose are hard to follow. Code, tables and commands still take the whole width. */
const WIDEST_PROSE = 120;

export function narrowForProse(area: TextArea): TextArea {
  return { ...area, width: Math.min(area.width, WIDEST_PROSE) };
}

export function expandTabs(line: Line): Line {
  if (!line.some((part) => part.text.includes("\t"))) return line;
  let column = 0;
  return line.map((part) => {
    const pieces = part.text.split("\t").map((piece, index) => {
      const gap = index === 0 ? 0 : TAB_STOP - (column % TAB_STOP);
      column += gap + measureText(piece);
      return " ".repeat(gap) + piece;
    });
    return toSpan(pieces.join(""), part.style);
  });
}

/** Splits styled text at its line feeds. */
export function splitLines(text: Line): Line[] {
  let start = 0;
  const ranges = getLineText(text)
    .split("\n")
    .map((line): Range => {
      const from = start;
      start += line.length + 1;
      return [from, from + line.length];
    });
  return ranges.length === 1 ? [text] : sliceLine(text, ranges);
}

/** Wraps one line of a text. If it is indented, so are its later rows, which keeps the shape of code and lists. */
export function wrapIndented(text: Line, area: TextArea): Line[] {
  return tagWrapped(wrapHanging(expandTabs(text), area), getLineText(text));
}

function wrapHanging(line: Line, { width, signed }: TextArea): Line[] {
  const plain = getLineText(line);
  const sign = signed && /^[-+ ]/.test(plain) ? 1 : 0;
  const deep = sign + plain.slice(sign).search(/[^ ]|$/);
  const indent = [deep, sign].find((cells) => cells <= width / 2 && width - cells >= LEAST_ROOM);
  if (!indent) return wrap(line, width);
  const [start = [], rest = []] = sliceLine(line, [
    [0, indent],
    [indent, plain.length],
  ]);
  const margin = [toSpan(" ".repeat(indent))];
  return wrap(rest, width - indent).map((row, index) => [...(index === 0 ? start : margin), ...row]);
}

/** Styled safe text, which may hold tabs and line feeds, as rows with their matches highlighted. */
export function flowText(text: Line, area: TextArea): Line[] {
  return splitLines(markMatches(text, area.needles)).flatMap((line) => wrapIndented(line, area));
}

/** Draws in what is left of the area beside a margin. `first` and `rest` are equally wide. */
function drawBesideMargin(area: TextArea, first: Line, rest: Line, draw: (inner: TextArea) => readonly Line[]): Line[] {
  const width = area.width - measureLine(first);
  if (width < LEAST_ROOM) return [...draw(area)];
  return draw({ ...area, width }).map((line, index) => [...(index === 0 ? first : rest), ...line]);
}

/** Draws beside a label that stands on the first row only. */
export function drawWithLabel(area: TextArea, label: Line, draw: (inner: TextArea) => readonly Line[]): Line[] {
  return drawBesideMargin(area, label, [createMargin(label, measureLine(label))], draw);
}

export function drawIndented(area: TextArea, cells: number, draw: (inner: TextArea) => readonly Line[]): Line[] {
  return drawWithLabel(area, [toSpan(" ".repeat(cells))], draw);
}

export function drawWithBar(area: TextArea, draw: (inner: TextArea) => readonly Line[], style: Style = DIM): Line[] {
  const bar = [toSpan("│ ", style)];
  return drawBesideMargin(area, bar, bar, draw);
}

/** Dims all but the matches. */
export function dimLine(line: Line): Line {
  return line.flatMap((part) => (isMatch(part) ? [part] : restyle([part], { dim: true, bold: false })));
}

export function renderLabelledRule(label: Line, width: number): Line {
  const start = truncate([toSpan("── ", DIM), ...label, toSpan(" ")], width);
  return [...start, toSpan("─".repeat(width - measureLine(start)), DIM)];
}

/** Stands for text that is folded away. */
export function renderFoldNote(what: string, area: TextArea): Line {
  const note = truncate([toSpan(`… ${what}${area.openKey ? ` (${area.openKey} opens)` : ""}`, DIM)], area.width);
  return tagWhole([note], `… ${what}`).flat();
}
