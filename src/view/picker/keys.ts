/** The picker's keys are those of the browser's list. Any other goes to the search box. */
import type { Input } from "../input.ts";
import { contains } from "../layout.ts";
import { type Binding, findBinding, SCROLLING } from "../widgets/bindings.ts";
import { applyEditorInput, deleteCharacter } from "../widgets/editor.ts";
import {
  getPickerLayout,
  getPreviewHeight,
  getSelectedItem,
  type PickerState,
  reflowPicker,
  scrollPreview,
  selectItem,
  setPickerEditor,
} from "./state.ts";

const WHEEL_LINES = 3;

const createEffectHandler = (effect: PickerState["effect"]) => (state: PickerState) => ({ ...state, effect });
export const toggleReading = (state: PickerState) =>
  reflowPicker({ ...state, reading: !state.reading && getSelectedItem(state) !== null });

const pick = (state: PickerState): PickerState =>
  getSelectedItem(state) === null ? state : { ...state, effect: "pick" };

/** These work while reading, and while the triage takes text. */
export const ALWAYS: readonly Binding<PickerState>[] = [
  { name: "list.preview_down", back: "list.preview_up", help: "scroll the preview", run: scrollPreview },
  { name: "global.quit", help: "quit", run: createEffectHandler("quit") },
  { name: "global.redraw", help: "redraw the screen", run: createEffectHandler("repaint") },
  { name: "global.suspend", help: "suspend", run: createEffectHandler("suspend") },
];

export const PICKER_KEYS: readonly Binding<PickerState>[] = [
  { name: "list.accept", help: "pick", run: pick },
  { name: "list.read", help: "read the preview, or go back", run: toggleReading },
  ...ALWAYS,
  {
    name: "list.down",
    back: "list.up",
    help: "next / previous row",
    run: (state, direction) => selectItem(state, state.index + direction),
  },
  {
    name: "list.page_down",
    back: "list.page_up",
    help: "next / previous page",
    run: (state, direction) => selectItem(state, state.index + direction * getPickerLayout(state).list.height),
  },
  { name: "list.quit", help: "quit", run: createEffectHandler("quit") },
  {
    name: "list.quit_if_empty",
    help: "quit, if the query is empty",
    run: (state) =>
      state.editor.text === ""
        ? createEffectHandler("quit")(state)
        : setPickerEditor(state, deleteCharacter(state.editor, 1)),
  },
];

const READING: readonly Binding<PickerState>[] = [
  { name: "reader.accept", help: "pick", run: pick },
  { name: "reader.list", help: "back", run: toggleReading },
  { ...SCROLLING.line, run: scrollPreview },
  { ...SCROLLING.page, run: (state, direction) => scrollPreview(state, direction * getPreviewHeight(state)) },
  { ...SCROLLING.half, run: (state, direction) => scrollPreview(state, direction * (getPreviewHeight(state) >> 1)) },
  { ...SCROLLING.edge, run: (state, direction) => scrollPreview(state, direction * Number.POSITIVE_INFINITY) },
  { name: "reader.back", help: "back", run: toggleReading },
  ...ALWAYS,
];

function handleMouse(state: PickerState, { action, x, y }: Extract<Input, { type: "mouse" }>): PickerState {
  const { list, preview } = getPickerLayout(state);
  if (action === "click") {
    const index = state.top + y - list.y;
    if (!contains(list, x, y) || index >= state.found.length) return state;
    return index === state.index ? toggleReading(state) : selectItem(state, index);
  }
  const direction = action === "wheel-down" ? 1 : -1;
  if (state.reading || (preview && contains(preview, x, y))) return scrollPreview(state, direction * WHEEL_LINES);
  return selectItem(state, state.index + direction);
}

export function handlePickerInput(state: PickerState, input: Input): PickerState {
  if (input.type === "mouse") return handleMouse(state, input);
  const found = findBinding(state.reading ? READING : PICKER_KEYS, input, state.keys);
  if (found) return found.binding.run(state, found.direction);
  return state.reading ? state : setPickerEditor(state, applyEditorInput(state.editor, input, state.keys));
}
