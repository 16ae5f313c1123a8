import { type Line, lineWidth, span, truncate } from "../../model/line.ts";
import type { Editor } from "./editor.ts";
import { fieldOf } from "./field.ts";
import { DIM, HEADING, SPACE, safe } from "./theme.ts";

/** A whole row: a sign, the text being edited in `width` cells, and a note. `caret` is a column of the screen. */
export type TextBox = Readonly<{ sign: Line; text: Line; placeholder: Line; width: number; note: Line; caret: number }>;

const SIGN: Line = [span("> ", HEADING)];

/** `line` is the editor's text with styles. The placeholder shows while it is empty. */
export function textBox(
  editor: Editor,
  placeholder: string,
  note: Line,
  columns: number,
  line: Line = [span(editor.text)],
): TextBox {
  const end = [SPACE, ...note, SPACE];
  const width = columns - lineWidth(SIGN) - lineWidth(end);
  const field = fieldOf(line, editor.caret, width);
  return {
    sign: SIGN,
    text: field.line,
    placeholder: truncate([safe(placeholder, DIM)], width),
    width,
    note: end,
    caret: lineWidth(SIGN) + field.caret,
  };
}
