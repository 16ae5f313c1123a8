/** A picker of plain rows: a search box, a table and a preview. */

import { type Line, lineText, lineWidth, MATCH } from "../../model/line.ts";
import { fold } from "../../model/normalize.ts";
import type { Size } from "../input.ts";
import { type Layout, layoutOf } from "../layout.ts";
import { type Editor, editorOf } from "../widgets/editor.ts";
import { clamp, keepInView } from "../widgets/window.ts";
import { matching, queryOf } from "./fuzzy.ts";

/** It opens at the first span in the style `MATCH`. */
export type Preview = Readonly<{ title: string; lines(width: number): readonly Line[] }>;

export type Subject = Readonly<{
  noun: string;
  /** What Enter does. */
  verb: string;
  /** The cells of each row. */
  items: readonly (readonly Line[])[];
  /** A note from the command, shown with its rows. */
  note: string;
  preview: boolean;
}>;

export type PickerState = Readonly<{
  subject: Subject;
  folded: readonly (readonly string[])[];
  /** The widest cell of each column. */
  widths: readonly number[];
  size: Size;
  editor: Editor;
  /** The items that match, in the order shown. `index` and `top` count in this. */
  found: readonly number[];
  index: number;
  top: number;
  /** The preview has the whole screen. */
  reading: boolean;
  shown: Readonly<{ item: number; preview: Preview; lines: readonly Line[]; top: number }> | null;
  /** The effect that the last key requested. */
  wish?: "pick" | "quit" | "repaint" | "suspend";
}>;

export const GAP = 2;

export function openPicker(subject: Subject, size: Size): PickerState {
  const { items } = subject;
  const widest = (column: number) => items.reduce((most, cells) => Math.max(most, lineWidth(cells[column] ?? [])), 0);
  return {
    subject,
    folded: items.map((cells) => cells.map((cell) => fold(lineText(cell)))),
    widths: (items[0] ?? []).map((_, column) => widest(column)),
    size,
    editor: editorOf(""),
    found: [...items.keys()],
    index: 0,
    top: 0,
    reading: false,
    shown: null,
  };
}

export function pickerLayout({ size, subject, widths, reading }: PickerState): Layout {
  const whole = layoutOf(size, "list");
  if (reading) return { ...whole, list: { ...whole.list, height: 0 }, preview: whole.body };
  if (!subject.preview) return whole;
  const usual = layoutOf(size, "preview");
  const wanted = widths.reduce((sum, width) => sum + width + GAP, 1);
  const layout = wanted <= usual.list.width ? usual : layoutOf(size, "wide");
  const { shape, body, list, preview } = layout;
  if (shape !== "stacked" || !preview) return layout;
  // A short list leaves its room to the preview.
  const height = Math.min(list.height, Math.max(3, subject.items.length));
  return {
    ...layout,
    list: { ...list, height },
    preview: { ...preview, y: body.y + height, height: body.height - height },
  };
}

export function selectedItem({ found, index }: PickerState): number | null {
  return found[index] ?? null;
}

export function select(state: PickerState, wanted: number): PickerState {
  const count = state.found.length;
  const index = clamp(wanted, 0, count - 1);
  const { height } = pickerLayout({ ...state, reading: false }).list;
  return { ...state, index, top: keepInView(state.top, index, { count, height }) };
}

export function withEditor(state: PickerState, editor: Editor): PickerState {
  if (editor.text === state.editor.text) return { ...state, editor };
  return { ...state, editor, found: matching(state.folded, queryOf(editor.text)), index: 0, top: 0 };
}

/** The lines of text that the preview has room for, under its title. */
export function previewHeight(state: PickerState): number {
  return Math.max(1, (pickerLayout(state).preview?.height ?? 0) - 1);
}

export function scrollPreview(state: PickerState, by: number): PickerState {
  const { shown } = state;
  if (!shown) return state;
  return { ...state, shown: { ...shown, top: clamp(shown.top + by, 0, shown.lines.length - previewHeight(state)) } };
}

export function withPreview(state: PickerState, item: number, preview: Preview): PickerState {
  const area = pickerLayout(state).preview;
  if (!area) return { ...state, shown: null };
  const lines = preview.lines(Math.max(8, area.width - 2));
  const match = lines.findIndex((line) => line.some(({ style }) => style === MATCH));
  const shown = { item, preview, lines, top: 0 };
  return scrollPreview({ ...state, shown }, match - Math.floor(previewHeight(state) / 2));
}

/** Lays out the list and the preview again for their current size. */
export function rearranged(state: PickerState): PickerState {
  const { shown, index } = state;
  return select(shown ? withPreview(state, shown.item, shown.preview) : state, index);
}

export function withSize(state: PickerState, size: Size): PickerState {
  return rearranged({ ...state, size });
}
