import { findActionBeside, openActionSearch } from "../dialogs/action-panel.ts";
import { MENU_ACTIONS, runAction } from "../dialogs/actions.ts";
import { closeDialog } from "../dialogs/open.ts";
import { getInnerWidth, getPickerHeight, getTextPageHeight, renderTextPage } from "../dialogs/panel.ts";
import { type BrowserState, type DialogState, startTask } from "../state.ts";
import { type Direction, SCROLLING } from "../widgets/bindings.ts";
import { clamp, keepInView } from "../widgets/window.ts";
import type { KeyCommand } from "./global-keys.ts";

/** Moves the selection of a dialog, or scrolls one that has none. */
export function moveInDialog(state: BrowserState, by: number): BrowserState {
  const { dialog } = state;
  if (!dialog || dialog.type === "prompt") return state;
  if (dialog.type === "text-page") {
    const most = renderTextPage(state, dialog).length - getTextPageHeight(state);
    return { ...state, dialog: { ...dialog, top: clamp(dialog.top + by, 0, most) } };
  }
  if (dialog.type === "picker") {
    const count = dialog.found.length;
    const index = clamp(dialog.index + by, 0, count - 1);
    const top = keepInView(dialog.top, index, { count, height: getPickerHeight(state, dialog) });
    return { ...state, dialog: { ...dialog, index, top } };
  }
  const count = dialog.type === "menu" ? dialog.choices.length : MENU_ACTIONS.length;
  return { ...state, dialog: { ...dialog, index: clamp(dialog.index + by, 0, count - 1) } };
}

function moveAcross(state: BrowserState, direction: Direction): BrowserState {
  const { dialog } = state;
  if (dialog?.type !== "actions") return state;
  return { ...state, dialog: { ...dialog, index: findActionBeside(dialog.index, direction, getInnerWidth(state)) } };
}

/** Acts on the item at `index`, which is the selected one unless given. */
export function choose(state: BrowserState, index?: number): BrowserState {
  const { dialog } = state;
  if (!dialog || dialog.type === "text-page") return closeDialog(state);
  if (dialog.type === "prompt") return dialog.submit(state, dialog.editor.text);
  if (dialog.type === "actions") return runAction(state, dialog, index ?? dialog.index);
  const choice = (dialog.type === "menu" ? dialog.choices : dialog.found)[index ?? dialog.index];
  return choice ? choice.run(closeDialog(state)) : state;
}

function completeFolder(state: BrowserState): BrowserState {
  const { dialog } = state;
  if (dialog?.type !== "prompt" || !dialog.folders) return state;
  return startTask(state, { type: "complete-folder", typed: dialog.editor.text });
}

/** The help page does not list these. */
type DialogKey = Omit<KeyCommand, "help">;

const CLOSE: DialogKey = { name: "dialog.close", run: closeDialog };
const CHOOSE: DialogKey = { name: "dialog.accept", run: (state) => choose(state) };
const STEP: DialogKey = { name: "dialog.down", back: "dialog.up", run: moveInDialog };
const PAGE: DialogKey = {
  name: "dialog.page_down",
  back: "dialog.page_up",
  run: (state, direction) => {
    const height = state.dialog?.type === "picker" ? getPickerHeight(state, state.dialog) : getTextPageHeight(state);
    return moveInDialog(state, direction * Math.max(1, height - 1));
  },
};

/** In a dialog with a text box, a printable key types even if it is bound here. */
export const DIALOG_KEYS: Readonly<Record<DialogState["type"], readonly DialogKey[]>> = {
  actions: [
    CLOSE,
    CHOOSE,
    STEP,
    { name: "dialog.right", back: "dialog.left", run: moveAcross },
    { name: "dialog.search", run: openActionSearch },
    ...MENU_ACTIONS.map(({ name }, index): DialogKey => ({ name, run: (state) => choose(state, index) })),
    { ...CLOSE, name: "list.actions" },
    { ...CLOSE, name: "reader.actions" },
  ],
  menu: [CLOSE, CHOOSE, STEP],
  picker: [CLOSE, CHOOSE, STEP, PAGE, { name: "list.history", run: moveInDialog }],
  prompt: [CLOSE, CHOOSE, { name: "dialog.complete", run: completeFolder }],
  "text-page": [
    CLOSE,
    CHOOSE,
    STEP,
    PAGE,
    { ...CLOSE, name: "reader.help" },
    { ...CLOSE, name: "list.help" },
    { ...SCROLLING.page, run: PAGE.run },
    { ...SCROLLING.edge, run: (state, direction) => moveInDialog(state, direction * Infinity) },
  ],
};
