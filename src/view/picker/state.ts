/** A picker of plain rows: a search box, a table and a preview. */

import type { Keymap } from "../../config/default-keys.ts";
import { getLineText, type Line, MATCH, measureLine } from "../../model/line.ts";
import { normalize } from "../../model/normalize.ts";
import type { Size } from "../input.ts";
import { computeLayout, type ScreenLayout } from "../layout.ts";
import { createEditor, type Editor } from "../widgets/editor.ts";
import { clamp, keepInView } from "../widgets/window.ts";
import { filterRows, parseFuzzyQuery } from "./fuzzy.ts";

/** It opens at the first span in the style `MATCH`. */
export type PickerPreview = Readonly<{ title: string; lines(width: number): readonly Line[] }>;

export type PickerContent = Readonly<{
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
  subject: PickerContent;
  normalized: readonly (readonly string[])[];
  /** The widest cell of each column. */
  widths: readonly number[];
  keys: Keymap;
  size: Size;
  editor: Editor;
  /** The items that match, in the order shown. `index` and `top` count in this. */
  found: readonly number[];
  index: number;
  top: number;
  /** The preview has the whole screen. */
  reading: boolean;
  shown: Readonly<{ item: number; preview: PickerPreview; lines: readonly Line[]; top: number }> | null;
  /** The effect that the last key requested. */
  effect?: "pick" | "quit" | "repaint" | "suspend";
}>;

export const GAP = 2;

export function openPicker(subject: PickerContent, size: Size, keys: Keymap = {}): PickerState {
  const { items } = subject;
  const measureColumn = (column: number) =>
    items.reduce((most, cells) => Math.max(most, measureLine(cells[column] ?? [])), 0);
  return {
    subject,
    normalized: items.map((cells) => cells.map((cell) => normalize(getLineText(cell)))),
    widths: (items[0] ?? []).map((_, column) => measureColumn(column)),
    size,
    keys,
    editor: createEditor(""),
    found: [...items.keys()],
    index: 0,
    top: 0,
    reading: false,
    shown: null,
  };
}

export function getPickerLayout({ size, subject, widths, reading }: PickerState): ScreenLayout {
  const whole = computeLayout(size, "list");
  if (reading) return { ...whole, list: { ...whole.list, height: 0 }, preview: whole.body };
  if (!subject.preview) return whole;
  const usual = computeLayout(size, "preview");
  const wanted = widths.reduce((sum, width) => sum + width + GAP, 1);
  const layout = wanted <= usual.list.width ? usual : computeLayout(size, "wide");
  const { shape, body, list, preview } = layout;
  if (shape !== "stacked" || !preview) return layout;
  // A short list leaves its room to the preview.
  const height = Math.min(list.height, Math.max(3, subject.items.length));
  const below = { ...preview, y: body.y + height, height: body.height - height };
  return { ...layout, list: { ...list, height }, preview: below };
}

export function getSelectedItem({ found, index }: PickerState): number | null {
  return found[index] ?? null;
}

export function selectItem(state: PickerState, wanted: number): PickerState {
  const count = state.found.length;
  const index = clamp(wanted, 0, count - 1);
  const { height } = getPickerLayout({ ...state, reading: false }).list;
  return { ...state, index, top: keepInView(state.top, index, { count, height }) };
}

export function setPickerEditor(state: PickerState, editor: Editor): PickerState {
  if (editor.text === state.editor.text) return { ...state, editor };
  return { ...state, editor, found: filterRows(state.normalized, parseFuzzyQuery(editor.text)), index: 0, top: 0 };
}

/** The lines of text that the preview has room for, under its title. */
export function getPreviewHeight(state: PickerState): number {
  return Math.max(1, (getPickerLayout(state).preview?.height ?? 0) - 1);
}

export function scrollPreview(state: PickerState, by: number): PickerState {
  const { shown } = state;
  if (!shown) return state;
  return { ...state, shown: { ...shown, top: clamp(shown.top + by, 0, shown.lines.length - getPreviewHeight(state)) } };
}

export function setPreview(state: PickerState, item: number, preview: PickerPreview): PickerState {
  const area = getPickerLayout(state).preview;
  if (!area) return { ...state, shown: null };
  const lines = preview.lines(Math.max(8, area.width - 2));
  const match = lines.findIndex((line) => line.some(({ style }) => style === MATCH));
  const shown = { item, preview, lines, top: 0 };
  return scrollPreview({ ...state, shown }, match - Math.floor(getPreviewHeight(state) / 2));
}

/** Lays out the list and the preview again for their current size. */
export function reflowPicker(state: PickerState): PickerState {
  const { shown, index } = state;
  return selectItem(shown ? setPreview(state, shown.item, shown.preview) : state, index);
}
