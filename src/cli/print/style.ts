import type { Row } from "../../command/result.ts";
import { type Line, type Palette, paint, type Style, toSpan } from "../../model/line.ts";
import type { Range } from "../../model/normalize.ts";
import { sanitizeText } from "../../model/safe-text.ts";

/** How a result is to look to a person. `columns` is null where lines may be of any length. */
export type Display = Readonly<{
  palette: Palette;
  columns: number | null;
  verbose: boolean;
  /** What to colour in a text. */
  highlight: ((text: string) => readonly Range[]) | null;
}>;

/** Lays rows out one at a time. A row that can be very long comes in parts. */
export type RowPrinter = Readonly<{ row(row: Row): string | Generator<string>; end?(): string }>;

export const DIM: Style = { dim: true };
export const HEADING: Style = { color: "cyan", bold: true };
export const FOUND: Style = { color: "yellow", bold: true, dim: false };

export function paintLines(lines: readonly Line[], { palette }: Pick<Display, "palette">): string {
  return lines.map((line) => `${paint(line, palette)}\n`).join("");
}

/** The range that a row says to mark. */
export function getMarkedRanges({ marked }: Row): Range[] {
  const [start, end] = Array.isArray(marked) ? marked : [];
  return typeof start === "number" && typeof end === "number" && end > start ? [[start, end]] : [];
}

/** Text as safe lines, with ranges of it marked. They are marked first, since making text safe moves what follows. */
export function renderMarkedLines(text: string, ranges: readonly Range[], style?: Style): Line[] {
  const lines: Line[number][][] = [[]];
  const add = (part: string, style?: Style) => {
    for (const [i, piece] of sanitizeText(part).split("\n").entries()) {
      if (i > 0) lines.push([]);
      if (piece !== "") lines.at(-1)?.push(toSpan(piece, style));
    }
  };
  let at = 0;
  for (const [start, end] of ranges) {
    add(text.slice(at, start), style);
    add(text.slice(start, end), FOUND);
    at = end;
  }
  add(text.slice(at), style);
  return lines;
}

/** The same on one line, with each run of white space as one space. */
export function renderMarkedLine(text: string, ranges: readonly Range[]): Line {
  const spans = renderMarkedLines(text, ranges).flatMap((line, i) => (i > 0 ? [toSpan(" "), ...line] : line));
  let afterGap = true;
  return spans.map((part) => {
    const squeezed = part.text.replace(/\s+/g, " ").slice(afterGap && /^\s/.test(part.text) ? 1 : 0);
    afterGap = squeezed === "" ? afterGap : squeezed.endsWith(" ");
    return toSpan(squeezed, part.style);
  });
}
