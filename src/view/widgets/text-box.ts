import { type Line, measureLine, toSpan, truncate } from "../../model/line.ts";
import type { Editor } from "./editor.ts";
import { scrollToCaret } from "./field.ts";
import { DIM, HEADING, SPACE, toSafeSpan } from "./theme.ts";

/** A whole row: a sign, the text being edited in `width` cells, and a note. `caret` is a column of the screen. */
export type TextBox = Readonly<{ sign: Line; text: Line; placeholder: Line; width: number; note: Line; caret: number }>;

const SIGN: Line = [toSpan("> ", HEADING)];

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
  const field = scrollToCaret(line, editor.caret, width);
  return {
    sign: SIGN,
    text: field.line,
    placeholder: truncate([toSafeSpan(placeholder, DIM)], width),
    width,
    note: end,
    caret: measureLine(SIGN) + field.caret,
  };
}
