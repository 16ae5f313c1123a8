import { getLineText, type Line, toSpan, truncate } from "../../model/line.ts";
import { measureGrapheme, measureText, splitGraphemes } from "../../model/width.ts";

/** What shows of a text box, and the cell of its caret. */
export type VisibleText = Readonly<{ line: Line; caret: number }>;

function dropStart(line: Line, count: number): Line {
  let offset = 0;
  return line.map((part) => {
    const text = part.text.slice(Math.max(0, count - offset));
    offset += part.text.length;
    return toSpan(text, part.style);
  });
}

/** Cuts off the start of a line, so that at most `cells` cells come before `offset`. */
export function scrollToOffset(line: Line, offset: number, cells: number): VisibleText {
  const before = getLineText(line).slice(0, offset);
  const width = measureText(before);
  if (width <= cells) return { line, caret: width };
  let start = before.length;
  let used = 1;
  for (const character of splitGraphemes(before).reverse()) {
    if (used + measureGrapheme(character) > cells) break;
    used += measureGrapheme(character);
    start -= character.length;
  }
  return { line: [toSpan("…", { dim: true }), ...dropStart(line, start)], caret: used };
}

/** Scrolls a line sideways as far as it takes to keep the caret within `width` cells. */
export function scrollToCaret(line: Line, caret: number, width: number): VisibleText {
  const scrolled = scrollToOffset(line, caret, width - 1);
  return { ...scrolled, line: truncate(scrolled.line, width) };
}
