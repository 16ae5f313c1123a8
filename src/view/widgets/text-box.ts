import { type Line, lineWidth, span } from "../../model/line.ts";
import { fieldOf } from "./field.ts";
import { HEADING, SPACE } from "./theme.ts";

/** A whole row: a sign, the text being edited in `width` cells, and a note. `caret` is a column of the screen. */
export type TextBox = Readonly<{ sign: Line; text: Line; width: number; note: Line; caret: number }>;

const SIGN: Line = [span("> ", HEADING)];

export function textBox(line: Line, caret: number, note: Line, columns: number): TextBox {
  const end = [SPACE, ...note, SPACE];
  const width = columns - lineWidth(SIGN) - lineWidth(end);
  const field = fieldOf(line, caret, width);
  return { sign: SIGN, text: field.line, width, note: end, caret: lineWidth(SIGN) + field.caret };
}
