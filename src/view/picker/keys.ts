/** The picker's keys are those of the browser's list. Any other goes to the search box. */
import type { Input } from "../input.ts";
import { SCROLLING } from "../keys/scrolling.ts";
import { contains } from "../layout.ts";
import { type Binding, lookUp } from "../widgets/bindings.ts";
import { edit } from "../widgets/editor.ts";
import {
  type PickerState,
  pickerLayout,
  previewHeight,
  rearranged,
  scrollPreview,
  select,
  selectedItem,
  withEditor,
} from "./state.ts";

const WHEEL_LINES = 3;

const wishing = (wish: PickerState["wish"]) => (state: PickerState) => ({ ...state, wish });
const read = (state: PickerState) => rearranged({ ...state, reading: !state.reading && selectedItem(state) !== null });

const ALWAYS: readonly Binding<PickerState>[] = [
  { keys: ["enter"], help: "pick", run: (state) => (selectedItem(state) === null ? state : wishing("pick")(state)) },
  { keys: ["tab"], help: "read the preview, or go back", run: read },
  { keys: ["shift+down"], back: ["shift+up"], help: "scroll the preview", run: scrollPreview },
  { keys: ["ctrl+c", "ctrl+q"], help: "quit", run: wishing("quit") },
  { keys: ["ctrl+l"], help: "redraw the screen", run: wishing("repaint") },
  { keys: ["ctrl+z"], help: "suspend", run: wishing("suspend") },
];

export const PICKER_KEYS: readonly Binding<PickerState>[] = [
  ...ALWAYS,
  {
    keys: ["down", "ctrl+n", "ctrl+j"],
    back: ["up", "ctrl+p", "ctrl+k"],
    help: "next / previous row",
    run: (state, direction) => select(state, state.index + direction),
  },
  {
    keys: ["pagedown"],
    back: ["pageup"],
    help: "next / previous page",
    run: (state, direction) => select(state, state.index + direction * pickerLayout(state).list.height),
  },
  { keys: ["escape", "ctrl+g"], help: "quit", run: wishing("quit") },
  {
    keys: ["ctrl+d"],
    help: "quit, if the query is empty",
    run: (state) =>
      state.editor.text === ""
        ? wishing("quit")(state)
        : withEditor(state, edit(state.editor, { type: "key", name: "delete" })),
  },
];

const READING: readonly Binding<PickerState>[] = [
  ...ALWAYS,
  { ...SCROLLING.line, run: scrollPreview },
  { ...SCROLLING.page, run: (state, direction) => scrollPreview(state, direction * previewHeight(state)) },
  { ...SCROLLING.half, run: (state, direction) => scrollPreview(state, direction * (previewHeight(state) >> 1)) },
  { ...SCROLLING.edge, run: (state, direction) => scrollPreview(state, direction * Number.POSITIVE_INFINITY) },
  { keys: ["escape", "q", "ctrl+g"], help: "back", run: read },
];

function point(state: PickerState, { action, x, y }: Extract<Input, { type: "mouse" }>): PickerState {
  const { list, preview } = pickerLayout(state);
  if (action === "click") {
    const index = state.top + y - list.y;
    if (!contains(list, x, y) || index >= state.found.length) return state;
    return index === state.index ? read(state) : select(state, index);
  }
  const direction = action === "wheel-down" ? 1 : -1;
  if (state.reading || (preview && contains(preview, x, y))) return scrollPreview(state, direction * WHEEL_LINES);
  return select(state, state.index + direction);
}

export function press(state: PickerState, input: Input): PickerState {
  if (input.type === "mouse") return point(state, input);
  const found = lookUp(state.reading ? READING : PICKER_KEYS, input);
  if (found) return found.binding.run(state, found.direction);
  return state.reading ? state : withEditor(state, edit(state.editor, input));
}
