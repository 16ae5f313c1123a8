import { FRAME_CELLS, panelOf } from "./dialogs/panel.ts";
import type { Point } from "./input.ts";
import { searchBox } from "./list/search-box.ts";
import { layout, type State } from "./state.ts";

/** Returns where the terminal's cursor belongs: at the caret of the focused text box, since input methods follow it. */
export function cursorOf(state: State): Point | null {
  if (layout(state).shape === "tiny") return null;
  if (!state.dialog) return state.reader ? null : { x: searchBox(state).caret, y: 0 };
  if (!("editor" in state.dialog)) return null;
  const { box, y } = panelOf(state, state.dialog);
  return box && { x: FRAME_CELLS + box.caret, y: y + 1 };
}
