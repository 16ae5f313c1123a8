import { closeDialog } from "../dialogs/open.ts";
import { renderPanel } from "../dialogs/panel.ts";
import type { Input } from "../input.ts";
import { contains } from "../layout.ts";
import { mapLinesToRows, renderQueryNotes } from "../list/groups.ts";
import { moveSelection, selectRow } from "../list/selection.ts";
import { putCursor, scroll } from "../reading/moves.ts";
import { openReader, openStep } from "../reading/reader.ts";
import { getTranscriptView } from "../reading/transcript-view.ts";
import { type BrowserState, type DialogState, getCurrentRow, getLayout } from "../state.ts";
import { findTabAt } from "../tabs/bar.ts";
import { clickInTab, scrollTab } from "../tabs/moves.ts";
import { showTab } from "../tabs/showing.ts";
import { choose, moveInDialog } from "./dialog-keys.ts";

type Mouse = Extract<Input, { type: "mouse" }>;

const WHEEL_LINES = 3;

function turnWheel(state: BrowserState, { action, x, y }: Mouse): BrowserState {
  const direction = action === "wheel-down" ? 1 : -1;
  if (state.dialog) return moveInDialog(state, direction * (state.dialog.type === "text-page" ? WHEEL_LINES : 1));
  if (state.reader?.tab) return scrollTab(state, direction * WHEEL_LINES);
  const { preview } = getLayout(state);
  const onSteps = state.reader !== null || (preview !== null && contains(preview, x, y));
  return onSteps ? scroll(state, direction * WHEEL_LINES) : moveSelection(state, direction);
}

function clickInDialog(state: BrowserState, dialog: DialogState, { x, y }: Mouse): BrowserState {
  const panel = renderPanel(state, dialog);
  if (y < panel.y) return closeDialog(state);
  const index = panel.findItemAt(x, y);
  return index === undefined ? state : choose(state, index);
}

/** A click never starts an agent from the list: a second one on the same thing only opens it. */
function click(state: BrowserState, { x, y }: Mouse): BrowserState {
  const { body, list, preview, ruled } = getLayout(state);
  if (state.reader && ruled && y === body.y - 1)
    return showTab(state, findTabAt(state.keys, state.reader.tab, body.width, x));
  if (!contains(body, x, y)) return state;
  if (state.reader?.tab) return clickInTab(state, y - body.y);
  if (state.reader)
    return getTranscriptView(state)?.row === y - body.y ? openStep(state) : putCursor(state, y - body.y);
  if (preview && contains(preview, x, y)) return state;
  const index = mapLinesToRows(state)[y - list.y - renderQueryNotes(state).length];
  if (index === undefined) return state;
  const again = index === state.selection.index && state.selection.key !== null;
  return again ? openReader(state, getCurrentRow(state)) : selectRow(state, index);
}

export function applyMouse(state: BrowserState, mouse: Mouse): BrowserState {
  if (mouse.action !== "click") return turnWheel(state, mouse);
  return state.dialog ? clickInDialog(state, state.dialog, mouse) : click(state, mouse);
}
