/** A dialog as finished lines, at the bottom of the screen's body. */

import { grouped } from "../../model/amounts.ts";
import { fit, type Line, span } from "../../model/line.ts";
import { textWidth } from "../../model/width.ts";
import type { Dialog, DialogOf, State } from "../state.ts";
import { layout } from "../state.ts";
import { wrap } from "../transcript/wrap.ts";
import { type TextBox, textBox } from "../widgets/text-box.ts";
import { ACCENT, BOLD, block, DIM, HEADING, item, rule, SPACE, safe } from "../widgets/theme.ts";
import { clamp, keepInView } from "../widgets/window.ts";
import { ACTION_CELLS, ACTIONS, actionGrid, whyBarred } from "./actions.ts";
import { sheetLines } from "./sheet.ts";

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
  itemAt(x: number, y: number): number | undefined;
}>;

type Content = Readonly<{
  title: string;
  box?: TextBox;
  lines: readonly Line[];
  /** The line to keep in view. */
  focus?: number;
  itemAt?(x: number, line: number): number | undefined;
}>;

export const FRAME_CELLS = 2;
const PICKER_LINES = 14;

const innerWidth = (state: State) => state.size.columns - 2 * FRAME_CELLS;

export function pickerHeight(state: State, { choices }: DialogOf<"picker">): number {
  return clamp(choices.length, 1, clamp(layout(state).body.height - 3, 1, PICKER_LINES));
}

/** The heading of a full-screen page is directly under the top line, and replaces any rule there. */
export function sheetHeight(state: State): number {
  const { body } = layout(state);
  return body.y + body.height - 2;
}

function actionsContent(state: State, { row, index: selected }: DialogOf<"actions">): Content {
  const grid = actionGrid(state);
  const cells = Math.min(ACTION_CELLS + 4, Math.floor(innerWidth(state) / (grid[0]?.length ?? 1)));
  const cell = (index: number): Line => {
    const action = ACTIONS[index];
    if (!action) return [];
    const barred = whyBarred(state, action, row) !== null;
    const setting = action.on === "view" && action.setting ? [span(": "), span(action.setting(state), BOLD)] : [];
    const label = [span(` ${action.key}  `, barred ? DIM : HEADING), span(action.label, { dim: barred }), ...setting];
    return item(label, index === selected, cells);
  };
  return {
    title: row?.session.title || "Actions",
    lines: grid.map((indexes) => indexes.flatMap(cell)),
    focus: grid.findIndex((indexes) => indexes.includes(selected)),
    itemAt: (x, line) => grid[line]?.[Math.floor(x / cells)],
  };
}

function menuContent(state: State, { title, intro, choices, index: selected }: DialogOf<"menu">): Content {
  const width = innerWidth(state);
  const lead = [...[intro].flat().flatMap((paragraph) => wrap([safe(paragraph)], width)), []];
  const cells = Math.min(width - 5, Math.max(...choices.map(({ label }) => textWidth(label))) + 3);
  const items = choices.map(({ label, note }, index) =>
    item([span(` ${index + 1}  `, HEADING), ...fit([safe(label)], cells), safe(note, DIM)], index === selected, width),
  );
  return {
    title,
    lines: [...lead, ...items],
    focus: lead.length + selected,
    itemAt: (_, line) => (line >= lead.length ? line - lead.length : undefined),
  };
}

function pickerContent(state: State, dialog: DialogOf<"picker">): Content {
  const { title, choices, found, editor, index: selected } = dialog;
  const width = innerWidth(state);
  const height = pickerHeight(state, dialog);
  const top = keepInView(dialog.top, selected, { count: found.length, height });
  const noteCells = choices.at(-1)?.note.length ?? 0;
  const items = found.slice(top, top + height).map(({ label, note }, line) => {
    const number = noteCells > 0 ? [span(`${note.padStart(noteCells)}  `, DIM)] : [];
    return item([SPACE, ...number, safe(label)], top + line === selected, width);
  });
  const count = [span(`${grouped(found.length)}/${grouped(choices.length)}`, DIM)];
  const box = textBox(editor, "type to filter", count, width);
  return { title, box, lines: block(items, width, height), itemAt: (_, line) => top + line };
}

function promptContent(state: State, { title, placeholder, editor, folders = [] }: DialogOf<"prompt">): Content {
  const width = innerWidth(state);
  const box = textBox(editor, placeholder, [], width);
  const names = folders.flatMap((name) => [safe(`${name}/`, { color: "blue" }), span("  ")]);
  return { title, box, lines: names.length > 0 ? wrap(names, width).slice(0, 4) : [] };
}

function framed(state: State, { title, box, lines, focus = 0, itemAt }: Content): Panel {
  const { body } = layout(state);
  const above = box ? 2 : 1;
  const closed = body.height > above + Math.min(1, lines.length);
  const fixed = closed ? above + 1 : above;
  const height = clamp(lines.length, 0, body.height - fixed);
  const top = Math.max(0, focus - height + 1);
  const y = body.y + body.height - height - fixed;
  const first = y + above;
  const below = lines.slice(top + height).filter((line) => line.length > 0).length;
  const more = below > 0 ? [span(`↓ ${below} more`, DIM)] : [];
  return {
    y,
    heading: [span("╭", ACCENT), ...rule(body.width - 2, [safe(title, BOLD)], more, ACCENT), span("╮", ACCENT)],
    framed: true,
    closed,
    box: box ?? null,
    lines: lines.slice(top, top + height),
    itemAt: (x, at) => (at >= first && at < first + height ? itemAt?.(x - FRAME_CELLS, top + at - first) : undefined),
  };
}

function sheetPanel(state: State, dialog: DialogOf<"sheet">): Panel {
  const { body } = layout(state);
  const all = sheetLines(state, dialog);
  const height = sheetHeight(state);
  const top = clamp(dialog.top, 0, all.length - height);
  const place = all.length > height ? [span(`${top + 1}–${top + height} of ${all.length}`, DIM)] : [];
  return {
    y: 1,
    heading: rule(body.width, [safe(dialog.title, BOLD)], place, ACCENT),
    framed: false,
    closed: false,
    box: null,
    lines: block(all.slice(top), body.width, height),
    itemAt: () => undefined,
  };
}

export function panelOf(state: State, dialog: Dialog): Panel {
  switch (dialog.type) {
    case "actions":
      return framed(state, actionsContent(state, dialog));
    case "menu":
      return framed(state, menuContent(state, dialog));
    case "picker":
      return framed(state, pickerContent(state, dialog));
    case "prompt":
      return framed(state, promptContent(state, dialog));
    case "sheet":
      return sheetPanel(state, dialog);
  }
}
