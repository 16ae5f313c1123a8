/** The picker as finished lines. */

import { formatNumber, pluralize } from "../../model/amounts.ts";
import { fit, getLineText, type Line, mark, measureLine, toSpan } from "../../model/line.ts";
import type { Hint } from "../hint-line.ts";
import { fitHints } from "../hint-line.ts";
import type { Area } from "../layout.ts";
import { renderTextBox, scrollToOffset, type TextBox } from "../widgets/text-box.ts";
import { BOLD, DIM, indent, renderItem, renderRule, SPACE, toSafeSpan, WARNING } from "../widgets/theme.ts";
import { distributeWidths } from "../widgets/window.ts";
import { findCellRanges, parseFuzzyQuery } from "./fuzzy.ts";
import { GAP, getPreviewHeight, type PickerState } from "./state.ts";

function renderPickerBox({ editor, subject, found, size }: PickerState): TextBox {
  const all = pluralize(subject.items.length, subject.noun);
  const count = found.length === subject.items.length ? all : `${formatNumber(found.length)} of ${all}`;
  const note = size.columns < 50 ? formatNumber(found.length) : count;
  return renderTextBox(editor, "filter", [toSpan(note, DIM)], size.columns);
}

/** A cell that is cut keeps its first match in sight, and a path its end. */
function fitCell(cell: Line, width: number): Line {
  if (measureLine(cell) <= width) return fit(cell, width);
  const text = getLineText(cell);
  const first = cell.findIndex(({ style }) => style?.underline);
  if (first < 0) return fit(/^[~/]\S*$/.test(text) ? scrollToOffset(cell, text.length, width).line : cell, width);
  if (measureLine(cell.slice(0, first + 1)) < width) return fit(cell, width);
  return fit(scrollToOffset(cell, getLineText(cell.slice(0, first)).length, Math.ceil(width / 3)).line, width);
}

export function renderPickerItems(state: PickerState, { width, height }: Area): Line[] {
  const { subject, found, top, index, editor } = state;
  if (found.length === 0) return [[], [SPACE, toSafeSpan(`No ${subject.noun} matches ${editor.text}`)]];
  const widths = distributeWidths(state.widths, width - 1 - GAP * state.widths.length);
  const query = parseFuzzyQuery(editor.text);
  return found.slice(top, top + height).map((at, y) => {
    const cells = subject.items[at] ?? [];
    const ranges = findCellRanges(cells.map(getLineText), query);
    const fitted = cells.map((cell, column) => fitCell(mark(cell, ranges[column] ?? []), widths[column] ?? 0));
    const line = fitted.flatMap((cell, column) => [toSpan(" ".repeat(column === 0 ? 1 : GAP)), ...cell]);
    return renderItem(line, top + y === index, width);
  });
}

export function renderPickerPreview(state: PickerState, { width }: Area): Line[] {
  const { shown, found } = state;
  if (!shown || found.length === 0) return [renderRule(width)];
  const { preview, lines, top } = shown;
  const end = Math.min(lines.length, top + getPreviewHeight(state));
  const range = `${formatNumber(top + 1)}–${formatNumber(end)} of ${formatNumber(lines.length)}`;
  const title = preview.title ? [toSafeSpan(preview.title, BOLD)] : [];
  const rule = renderRule(width, title, end - top < lines.length ? [toSpan(range, DIM)] : []);
  return [rule, ...indent(lines.slice(top, end))];
}

function listHints({ subject, reading, found }: PickerState): Hint[] {
  const enter: Hint = [reading ? "reader.accept" : "list.accept", subject.verb, 0];
  const quit: Hint = ["list.quit", "quit", 1];
  if (reading)
    return [
      [["reader.up", "reader.down"], "scroll", 2],
      ["reader.page_down", "page", 3],
      enter,
      ["reader.back", "back", 1],
    ];
  if (found.length === 0) return [["search.cut_to_start", "clear", 0], quit];
  const scroll: Hint[] = subject.preview ? [[["list.preview_up", "list.preview_down"], "scroll preview", 4]] : [];
  return [enter, ["list.read", "read", 2], [["list.up", "list.down"], "move", 3], ...scroll, quit];
}

/** The lines above and below the rows. */
export type PickerFrame = Readonly<{ box: TextBox; note: Line; hints: Line }>;

export function renderPickerFrame(state: PickerState): PickerFrame {
  const note = [SPACE, toSafeSpan(state.subject.note, WARNING)];
  return { box: renderPickerBox(state), note, hints: fitHints(listHints(state), state) };
}
