import { ACTIONS, actionGrid, runAction } from "../dialogs/actions.ts";
import { closeDialog } from "../dialogs/open.ts";
import { pickerHeight, sheetHeight } from "../dialogs/panel.ts";
import { sheetLines } from "../dialogs/sheet.ts";
import { begin, type Dialog, type State } from "../state.ts";
import type { Direction } from "../widgets/bindings.ts";
import { clamp, keepInView } from "../widgets/window.ts";
import type { Command } from "./command.ts";

/** Moves the selection of a dialog, or scrolls one that has none. */
export function moveInDialog(state: State, by: number): State {
  const { dialog } = state;
  if (!dialog || dialog.type === "prompt") return state;
  if (dialog.type === "sheet") {
    const most = sheetLines(state, dialog).length - sheetHeight(state);
    return { ...state, dialog: { ...dialog, top: clamp(dialog.top + by, 0, most) } };
  }
  if (dialog.type === "picker") {
    const count = dialog.found.length;
    const index = clamp(dialog.index + by, 0, count - 1);
    const top = keepInView(dialog.top, index, { count, height: pickerHeight(state, dialog) });
    return { ...state, dialog: { ...dialog, index, top } };
  }
  const count = dialog.type === "menu" ? dialog.choices.length : ACTIONS.length;
  return { ...state, dialog: { ...dialog, index: clamp(dialog.index + by, 0, count - 1) } };
}

function moveAcross(state: State, direction: Direction): State {
  const { dialog } = state;
  if (dialog?.type !== "actions") return state;
  const line = actionGrid(state).find((indexes) => indexes.includes(dialog.index)) ?? [];
  return { ...state, dialog: { ...dialog, index: line[line.indexOf(dialog.index) + direction] ?? dialog.index } };
}

/** Acts on the item at `index`, which is the selected one unless given. */
export function choose(state: State, index?: number): State {
  const { dialog } = state;
  if (!dialog || dialog.type === "sheet") return closeDialog(state);
  if (dialog.type === "prompt") return dialog.submit(state, dialog.editor.text);
  if (dialog.type === "actions") return runAction(state, dialog, index ?? dialog.index);
  const choice = (dialog.type === "menu" ? dialog.choices : dialog.found)[index ?? dialog.index];
  return choice ? choice.run(closeDialog(state)) : state;
}

function completeFolder(state: State): State {
  const { dialog } = state;
  if (dialog?.type !== "prompt" || !dialog.folders) return state;
  return begin(state, { type: "complete-folder", typed: dialog.editor.text });
}

const CLOSE: Command = { keys: ["escape", "ctrl+g"], help: "back", run: closeDialog };
const CHOOSE: Command = { keys: ["enter"], help: "choose", run: (state) => choose(state) };
const STEP: Command = {
  keys: ["down", "ctrl+n", "ctrl+j", "tab"],
  back: ["up", "ctrl+p", "ctrl+k", "shift+tab"],
  help: "next / previous",
  run: moveInDialog,
};
const PAGE: Command = {
  keys: ["pagedown"],
  back: ["pageup"],
  help: "next / previous page",
  run: (state, direction) => {
    const height = state.dialog?.type === "picker" ? pickerHeight(state, state.dialog) : sheetHeight(state);
    return moveInDialog(state, direction * Math.max(1, height - 1));
  },
};
const STEP_BY_LETTER: Command = { ...STEP, keys: [...STEP.keys, "j"], back: [...(STEP.back ?? []), "k"] };

export const DIALOG_KEYS: Readonly<Record<Dialog["type"], readonly Command[]>> = {
  actions: [
    { ...CLOSE, keys: [...CLOSE.keys, "ctrl+x", "q"] },
    CHOOSE,
    STEP_BY_LETTER,
    { keys: ["right"], back: ["left"], help: "next / previous column", run: moveAcross },
    ...ACTIONS.map(({ key, label }, index) => ({
      keys: [key],
      help: label,
      run: (state: State) => choose(state, index),
    })),
  ],
  menu: [
    { ...CLOSE, keys: [...CLOSE.keys, "q"] },
    CHOOSE,
    STEP_BY_LETTER,
    ...Array.from({ length: 9 }, (_, index) => ({
      keys: [String(index + 1)],
      help: "choose by number",
      run: (state: State) => choose(state, index),
    })),
  ],
  picker: [CLOSE, CHOOSE, { ...STEP, keys: [...STEP.keys, "ctrl+r"] }, PAGE],
  prompt: [CLOSE, CHOOSE, { keys: ["tab"], help: "complete a folder", run: completeFolder }],
  sheet: [
    { ...CLOSE, keys: [...CLOSE.keys, "enter", "q", "?", "f1"] },
    STEP_BY_LETTER,
    { ...PAGE, keys: ["pagedown", "space"], back: ["pageup", "b"] },
    {
      keys: ["end", "G"],
      back: ["home", "g"],
      help: "end / start",
      run: (state, direction) => moveInDialog(state, direction * Number.POSITIVE_INFINITY),
    },
  ],
};
