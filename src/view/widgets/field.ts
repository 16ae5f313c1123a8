import { type Line, lineText, span, truncate } from "../../model/line.ts";
import { graphemes, graphemeWidth, textWidth } from "../../model/width.ts";

/** What shows of a text box, and the cell of its caret. */
export type Field = Readonly<{ line: Line; caret: number }>;

function dropStart(line: Line, count: number): Line {
  let offset = 0;
  return line.map((part) => {
    const text = part.text.slice(Math.max(0, count - offset));
    offset += part.text.length;
    return span(text, part.style);
  });
}

/** Cuts off the start of a line, so that at most `cells` cells come before `offset`. */
export function startingBefore(line: Line, offset: number, cells: number): Field {
  const before = lineText(line).slice(0, offset);
  const width = textWidth(before);
  if (width <= cells) return { line, caret: width };
  let start = before.length;
  let used = 1;
  for (const character of graphemes(before).reverse()) {
    if (used + graphemeWidth(character) > cells) break;
    used += graphemeWidth(character);
    start -= character.length;
  }
  return { line: [span("…", { dim: true }), ...dropStart(line, start)], caret: used };
}

/** Scrolls a line sideways as far as it takes to keep the caret within `width` cells. */
export function fieldOf(line: Line, caret: number, width: number): Field {
  const scrolled = startingBefore(line, caret, width - 1);
  return { ...scrolled, line: truncate(scrolled.line, width) };
}
