import { getLineText, type Line, measureLine, toSpan, truncate } from "../../model/line.ts";
import { measureGrapheme, measureText, splitGraphemes } from "../../model/width.ts";
import { sliceLine } from "../transcript/wrap.ts";
import type { Editor } from "./editor.ts";
import { DIM, HEADING, SPACE, toSafeSpan } from "./theme.ts";

/** A whole row: a sign, the text being edited in `width` cells, and a note. `caret` is a column of the screen. */
export type TextBox = Readonly<{ sign: Line; text: Line; placeholder: Line; width: number; note: Line; caret: number }>;

const SIGN: Line = [toSpan("> ", HEADING)];

/** Cuts off the start of a line, so that at most `cells` cells come before `offset`. */
export function scrollToOffset(line: Line, offset: number, cells: number): { line: Line; caret: number } {
  const text = getLineText(line);
  const before = text.slice(0, offset);
  const width = measureText(before);
  if (width <= cells) return { line, caret: width };
  let start = before.length;
  let used = 1;
  for (const character of splitGraphemes(before).reverse()) {
    if (used + measureGrapheme(character) > cells) break;
    used += measureGrapheme(character);
    start -= character.length;
  }
  return { line: [toSpan("…", DIM), ...sliceLine(line, [[start, text.length]]).flat()], caret: used };
}

/** `line` is the editor's text with styles. The placeholder shows while it is empty. */
export function renderTextBox(
  editor: Editor,
  placeholder: string,
  note: Line,
  columns: number,
  line: Line = [toSpan(editor.text)],
): TextBox {
  const end = [SPACE, ...note, SPACE];
  const width = columns - measureLine(SIGN) - measureLine(end);
  const field = scrollToOffset(line, editor.caret, width - 1);
  return {
    sign: SIGN,
    text: truncate(field.line, width),
    placeholder: truncate([toSafeSpan(placeholder, DIM)], width),
    width,
    note: end,
    caret: measureLine(SIGN) + field.caret,
  };
}
