/** A dialog as finished lines, at the bottom of the screen's body. */

import { formatNumber } from "../../model/amounts.ts";
import { fit, type Line, toSpan } from "../../model/line.ts";
import { sanitizeText } from "../../model/safe-text.ts";
import { measureText } from "../../model/width.ts";
import { renderSources } from "../sources.ts";
import type { BrowserState, DialogOfType, DialogState } from "../state.ts";
import { getLayout } from "../state.ts";
import { wrap } from "../transcript/wrap.ts";
import { renderTextBox, type TextBox } from "../widgets/text-box.ts";
import {
  ACCENT,
  BOLD,
  DIM,
  fitBlock,
  HEADING,
  indent,
  renderItem,
  renderRule,
  SPACE,
  THEME,
  toSafeSpan,
} from "../widgets/theme.ts";
import { clamp, keepInView } from "../widgets/window.ts";
import { renderActions } from "./action-panel.ts";
import { renderHelp } from "./help.ts";

export type Panel = Readonly<{
  /** The screen row of its heading. */
  y: number;
  heading: Line;
  /** Where there is a frame, its sides take `FRAME_CELLS` each. */
  framed: boolean;
  /** A line closes the frame, unless that would leave no room for the content. */
  closed: boolean;
  box: TextBox | null;
  lines: readonly Line[];
  findItemAt(x: number, y: number): number | undefined;
}>;

type PanelContent = Readonly<{
  title: string;
  box?: TextBox;
  lines: readonly Line[];
  /** The line to keep in view. */
  focus?: number;
  findItemAt?(x: number, line: number): number | undefined;
}>;

export const FRAME_CELLS = 2;
const PICKER_LINES = 14;

export const getInnerWidth = (state: BrowserState) => state.size.columns - 2 * FRAME_CELLS;

export function getPickerHeight(state: BrowserState, { choices }: DialogOfType<"picker">): number {
  return clamp(choices.length, 1, clamp(getLayout(state).body.height - 3, 1, PICKER_LINES));
}

/** The heading of a full-screen page is directly under the top line, and replaces any rule there. */
export function getTextPageHeight(state: BrowserState): number {
  const { body } = getLayout(state);
  return body.y + body.height - 2;
}

function renderMenu(state: BrowserState, dialog: DialogOfType<"menu">): PanelContent {
  const { title, intro, choices, index: selected } = dialog;
  const width = getInnerWidth(state);
  const lead = [...[intro].flat().flatMap((paragraph) => wrap([toSafeSpan(paragraph)], width)), []];
  const cells = Math.min(width - 5, Math.max(...choices.map(({ label }) => measureText(label))) + 3);
  const items = choices.map(({ label, note = "" }, index) => {
    const line = [toSpan(` ${index + 1}  `, HEADING), ...fit([toSafeSpan(label)], cells), toSafeSpan(note, DIM)];
    return renderItem(line, index === selected, width);
  });
  const findItemAt = (_: number, line: number) => (line >= lead.length ? line - lead.length : undefined);
  return { title, lines: [...lead, ...items], focus: lead.length + selected, findItemAt };
}

function renderPicker(state: BrowserState, dialog: DialogOfType<"picker">): PanelContent {
  const { title, choices, found, editor, index: selected } = dialog;
  const width = getInnerWidth(state);
  const height = getPickerHeight(state, dialog);
  const top = keepInView(dialog.top, selected, { count: found.length, height });
  const noteCells = choices.reduce((most, { note = "" }) => Math.max(most, note.length), 0);
  const items = found.slice(top, top + height).map(({ label, note = "", disabled }, line) => {
    const number = noteCells > 0 ? [toSpan(`${note.padStart(noteCells)}  `, DIM)] : [];
    return renderItem(
      [SPACE, ...number, toSafeSpan(label, disabled ? DIM : undefined)],
      top + line === selected,
      width,
    );
  });
  const count = [toSpan(`${formatNumber(found.length)}/${formatNumber(choices.length)}`, DIM)];
  const box = renderTextBox(editor, "type to filter", count, width);
  return { title, box, lines: fitBlock(items, width, height), findItemAt: (_, line) => top + line };
}

function renderPrompt(state: BrowserState, dialog: DialogOfType<"prompt">): PanelContent {
  const { title, placeholder, editor, folders = [] } = dialog;
  const width = getInnerWidth(state);
  const box = renderTextBox(editor, placeholder, [], width);
  const names = folders.flatMap((name) => [toSafeSpan(`${name}/`, THEME.project), toSpan("  ")]);
  return { title, box, lines: names.length > 0 ? wrap(names, width).slice(0, 4) : [] };
}

function addFrame(state: BrowserState, { title, box, lines, focus = 0, findItemAt: itemAt }: PanelContent): Panel {
  const { body } = getLayout(state);
  const above = box ? 2 : 1;
  const closed = body.height > above + Math.min(1, lines.length);
  const fixed = closed ? above + 1 : above;
  const height = clamp(lines.length, 0, body.height - fixed);
  const top = Math.max(0, focus - height + 1);
  const y = body.y + body.height - height - fixed;
  const first = y + above;
  const below = lines.slice(top + height).filter((line) => line.length > 0).length;
  const more = below > 0 ? [toSpan(`↓ ${below} more`, DIM)] : [];
  const rule = renderRule(body.width - 2, [toSafeSpan(title, BOLD)], more, ACCENT);
  return {
    y,
    heading: [toSpan("╭", ACCENT), ...rule, toSpan("╮", ACCENT)],
    framed: true,
    closed,
    box: box ?? null,
    lines: lines.slice(top, top + height),
    findItemAt: (x, at) =>
      at >= first && at < first + height ? itemAt?.(x - FRAME_CELLS, top + at - first) : undefined,
  };
}

const UNSURE = "The terminal was asked to copy this. If it did not, select it here:";

/** All the lines of a page that fills the screen and scrolls. */
export function renderTextPage(state: BrowserState, { content }: DialogOfType<"text-page">): Line[] {
  const { columns } = state.size;
  if (content === "help") return indent(renderHelp(state.keys, state.reader !== null, columns - 2));
  if (content === "sources") return indent(renderSources(state.status, state.context.host.home, columns - 2));
  const lines = sanitizeText(content.text).replaceAll("\t", "    ").split("\n");
  return [
    ...indent(wrap([toSpan(UNSURE, DIM)], columns - 2)),
    [],
    ...lines.flatMap((line) => wrap([toSpan(line)], columns)),
  ];
}

function renderTextPagePanel(state: BrowserState, dialog: DialogOfType<"text-page">): Panel {
  const { body } = getLayout(state);
  const all = renderTextPage(state, dialog);
  const height = getTextPageHeight(state);
  const top = clamp(dialog.top, 0, all.length - height);
  const place = all.length > height ? [toSpan(`${top + 1}–${top + height} of ${all.length}`, DIM)] : [];
  return {
    y: 1,
    heading: renderRule(body.width, [toSafeSpan(dialog.title, BOLD)], place, ACCENT),
    framed: false,
    closed: false,
    box: null,
    lines: fitBlock(all.slice(top), body.width, height),
    findItemAt: () => undefined,
  };
}

export function renderPanel(state: BrowserState, dialog: DialogState): Panel {
  switch (dialog.type) {
    case "actions":
      return addFrame(state, renderActions(state, dialog, getInnerWidth(state)));
    case "menu":
      return addFrame(state, renderMenu(state, dialog));
    case "picker":
      return addFrame(state, renderPicker(state, dialog));
    case "prompt":
      return addFrame(state, renderPrompt(state, dialog));
    case "text-page":
      return renderTextPagePanel(state, dialog);
  }
}
