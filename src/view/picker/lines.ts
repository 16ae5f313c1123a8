/** The picker as finished lines. */

import { formatNumber, pluralize } from "../../model/amounts.ts";
import { fit, getLineText, type Line, mark, measureLine, toSpan } from "../../model/line.ts";
import { fitHints } from "../hint-line.ts";
import type { Area } from "../layout.ts";
import { scrollToOffset } from "../widgets/field.ts";
import { renderTextBox, type TextBox } from "../widgets/text-box.ts";
import { BOLD, DIM, indent, renderItem, renderRule, SPACE, toSafeSpan, WARNING } from "../widgets/theme.ts";
import { findCellRanges, parseFuzzyQuery } from "./fuzzy.ts";
import { GAP, getPreviewHeight, type PickerState } from "./state.ts";

function renderPickerBox({ editor, subject, found, size }: PickerState): TextBox {
  const all = pluralize(subject.items.length, subject.noun);
  const count = found.length === subject.items.length ? all : `${formatNumber(found.length)} of ${all}`;
  return renderTextBox(
    editor,
    "filter",
    [toSpan(size.columns < 50 ? formatNumber(found.length) : count, DIM)],
    size.columns,
  );
}

/** Narrow columns keep their width, and the wide ones share what is left. */
function distributeWidths(widths: readonly number[], room: number): number[] {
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
    return renderItem(
      fitted.flatMap((cell, column) => [toSpan(" ".repeat(column === 0 ? 1 : GAP)), ...cell]),
      top + y === index,
      width,
    );
  });
}

export function renderPickerPreview(state: PickerState, { width }: Area): Line[] {
  const { shown, found } = state;
  if (!shown || found.length === 0) return [renderRule(width)];
  const { preview, lines, top } = shown;
  const end = Math.min(lines.length, top + getPreviewHeight(state));
  const place =
    end - top < lines.length
      ? [toSpan(`${formatNumber(top + 1)}–${formatNumber(end)} of ${formatNumber(lines.length)}`, DIM)]
      : [];
  return [
    renderRule(width, preview.title ? [toSafeSpan(preview.title, BOLD)] : [], place),
    ...indent(lines.slice(top, end)),
  ];
}

function renderNote({ subject }: PickerState): Line {
  return [SPACE, toSafeSpan(subject.note, WARNING)];
}

function renderPickerHints({ subject, reading, found, size }: PickerState): Line {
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
export type PickerFrame = Readonly<{ box: TextBox; note: Line; hints: Line }>;

export function renderPickerFrame(state: PickerState): PickerFrame {
  return { box: renderPickerBox(state), note: renderNote(state), hints: renderPickerHints(state) };
}
