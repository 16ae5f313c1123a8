import { type Line, lineText, lineWidth, restyle, type Style, span, truncate } from "../../model/line.ts";
import type { Needle } from "../../model/needles.ts";
import type { Range } from "../../model/normalize.ts";
import { textWidth } from "../../model/width.ts";
import { isMatch, markMatches } from "./matches.ts";
import { slices, wrap } from "./wrap.ts";

/** The room that a part of a step is drawn in, and what every part needs to know. */
export type Area = Readonly<{
  width: number;
  needles: readonly Needle[];
  highlight: boolean;
  openHint: boolean;
  /** Each line starts with a sign, as in a diff. Its later rows leave that column empty. */
  signed?: boolean;
}>;

export const DIM: Style = { dim: true };

const TAB_STOP = 4;
/** Text keeps at least this many cells; a margin that would leave it fewer is dropped. */
const LEAST_ROOM = 6;

export function expandTabs(line: Line): Line {
  if (!line.some((part) => part.text.includes("\t"))) return line;
  let column = 0;
  return line.map((part) => {
    const pieces = part.text.split("\t").map((piece, index) => {
      const gap = index === 0 ? 0 : TAB_STOP - (column % TAB_STOP);
      column += gap + textWidth(piece);
      return " ".repeat(gap) + piece;
    });
    return span(pieces.join(""), part.style);
  });
}

/** Splits styled text at its line feeds. */
export function splitLines(text: Line): Line[] {
  let start = 0;
  const ranges = lineText(text)
    .split("\n")
    .map((line): Range => {
      const from = start;
      start += line.length + 1;
      return [from, from + line.length];
    });
  return ranges.length === 1 ? [text] : slices(text, ranges);
}

/** Wraps one line of a text. If it is indented, so are its later rows, which keeps the shape of code and lists. */
export function rowsOf(text: Line, { width, signed }: Area): Line[] {
  const line = expandTabs(text);
  const plain = lineText(line);
  const sign = signed && /^[-+ ]/.test(plain) ? 1 : 0;
  const deep = sign + plain.slice(sign).search(/[^ ]|$/);
  const indent = [deep, sign].find((cells) => cells <= width / 2 && width - cells >= LEAST_ROOM);
  if (!indent) return wrap(line, width);
  const [start = [], rest = []] = slices(line, [
    [0, indent],
    [indent, plain.length],
  ]);
  const margin = [span(" ".repeat(indent))];
  return wrap(rest, width - indent).map((row, index) => [...(index === 0 ? start : margin), ...row]);
}

/** Styled safe text, which may hold tabs and line feeds, as rows with their matches highlighted. */
export function flow(text: Line, area: Area): Line[] {
  return splitLines(markMatches(text, area.needles)).flatMap((line) => rowsOf(line, area));
}

/** Draws in what is left of the area beside a margin. `first` and `rest` are equally wide. */
function beside(area: Area, first: Line, rest: Line, draw: (inner: Area) => readonly Line[]): Line[] {
  const width = area.width - lineWidth(first);
  if (width < LEAST_ROOM) return [...draw(area)];
  return draw({ ...area, width }).map((line, index) => [...(index === 0 ? first : rest), ...line]);
}

/** Draws beside a label that stands on the first row only. */
export function hanging(area: Area, label: Line, draw: (inner: Area) => readonly Line[]): Line[] {
  return beside(area, label, [span(" ".repeat(lineWidth(label)))], draw);
}

export function indented(area: Area, cells: number, draw: (inner: Area) => readonly Line[]): Line[] {
  return hanging(area, [span(" ".repeat(cells))], draw);
}

export function barred(area: Area, draw: (inner: Area) => readonly Line[], style: Style = DIM): Line[] {
  const bar = [span("│ ", style)];
  return beside(area, bar, bar, draw);
}

/** Dims all but the matches. */
export function faded(line: Line): Line {
  return line.flatMap((part) => (isMatch(part) ? [part] : restyle([part], { dim: true, bold: false })));
}

export function rule(label: Line, width: number): Line {
  const start = truncate([span("── ", DIM), ...label, span(" ")], width);
  return [...start, span("─".repeat(width - lineWidth(start)), DIM)];
}

/** Stands for text that is folded away. */
export function foldNote(what: string, area: Area): Line {
  return truncate([span(`… ${what}${area.openHint ? " (o opens)" : ""}`, DIM)], area.width);
}
