/** The picker as finished lines. */

import { counted, grouped } from "../../model/amounts.ts";
import { fit, type Line, lineText, lineWidth, mark, span } from "../../model/line.ts";
import { fitHints } from "../hint-line.ts";
import type { Area } from "../layout.ts";
import { startingBefore } from "../widgets/field.ts";
import { type TextBox, textBox } from "../widgets/text-box.ts";
import { BOLD, DIM, indent, item, rule, SPACE, safe, WARNING } from "../widgets/theme.ts";
import { queryOf, rangesIn } from "./fuzzy.ts";
import { GAP, type PickerState, previewHeight } from "./state.ts";

function pickerBox({ editor, subject, found, size }: PickerState): TextBox {
  const all = counted(subject.items.length, subject.noun);
  const count = found.length === subject.items.length ? all : `${grouped(found.length)} of ${all}`;
  return textBox(editor, "filter", [span(size.columns < 50 ? grouped(found.length) : count, DIM)], size.columns);
}

/** Narrow columns keep their width, and the wide ones share what is left. */
function shared(widths: readonly number[], room: number): number[] {
  let left = room;
  for (const [place, width] of widths.toSorted((a, b) => a - b).entries()) {
    const share = Math.max(1, Math.floor(left / (widths.length - place)));
    if (width > share) return widths.map((each) => Math.min(each, share));
    left -= width;
  }
  return [...widths];
}

/** A cell that is cut keeps its first match in sight, and a path its end. */
function fitCell(cell: Line, width: number): Line {
  if (lineWidth(cell) <= width) return fit(cell, width);
  const text = lineText(cell);
  const first = cell.findIndex(({ style }) => style?.underline);
  if (first < 0) return fit(/^[~/]\S*$/.test(text) ? startingBefore(cell, text.length, width).line : cell, width);
  if (lineWidth(cell.slice(0, first + 1)) < width) return fit(cell, width);
  return fit(startingBefore(cell, lineText(cell.slice(0, first)).length, Math.ceil(width / 3)).line, width);
}

export function itemLines(state: PickerState, { width, height }: Area): Line[] {
  const { subject, found, top, index, editor } = state;
  if (found.length === 0) return [[], [SPACE, safe(`No ${subject.noun} matches ${editor.text}`)]];
  const widths = shared(state.widths, width - 1 - GAP * state.widths.length);
  const query = queryOf(editor.text);
  return found.slice(top, top + height).map((at, y) => {
    const cells = subject.items[at] ?? [];
    const ranges = rangesIn(cells.map(lineText), query);
    const fitted = cells.map((cell, column) => fitCell(mark(cell, ranges[column] ?? []), widths[column] ?? 0));
    return item(
      fitted.flatMap((cell, column) => [span(" ".repeat(column === 0 ? 1 : GAP)), ...cell]),
      top + y === index,
      width,
    );
  });
}

export function previewLines(state: PickerState, { width }: Area): Line[] {
  const { shown, found } = state;
  if (!shown || found.length === 0) return [rule(width)];
  const { preview, lines, top } = shown;
  const end = Math.min(lines.length, top + previewHeight(state));
  const place =
    end - top < lines.length ? [span(`${grouped(top + 1)}–${grouped(end)} of ${grouped(lines.length)}`, DIM)] : [];
  return [rule(width, preview.title ? [safe(preview.title, BOLD)] : [], place), ...indent(lines.slice(top, end))];
}

function noteLine({ subject }: PickerState): Line {
  return [SPACE, safe(subject.note, WARNING)];
}

function pickerHints({ subject, reading, found, size }: PickerState): Line {
  const enter = ["Enter", subject.verb, 0] as const;
  if (reading) return fitHints([["↑↓", "scroll", 2], ["Space", "page", 3], enter, ["Esc", "back", 1]], size.columns);
  if (found.length === 0)
    return fitHints(
      [
        ["^U", "clear", 0],
        ["Esc", "quit", 1],
      ],
      size.columns,
    );
  const scroll = subject.preview ? [["⇧↑↓", "scroll preview", 4] as const] : [];
  return fitHints([enter, ["Tab", "read", 2], ["↑↓", "move", 3], ...scroll, ["Esc", "quit", 1]], size.columns);
}

/** The lines above and below the rows. */
export type Frame = Readonly<{ box: TextBox; note: Line; hints: Line }>;

export function pickerFrame(state: PickerState): Frame {
  return { box: pickerBox(state), note: noteLine(state), hints: pickerHints(state) };
}
