import { FRAME_CELLS, renderPanel } from "./dialogs/panel.ts";
import type { Point } from "./input.ts";
import { renderSearchBox } from "./list/search-box.ts";
import { type BrowserState, getLayout } from "./state.ts";

/** Returns where the terminal's cursor belongs: at the caret of the focused text box, since input methods follow it. */
export function getTerminalCursor(state: BrowserState): Point | null {
  if (getLayout(state).shape === "tiny") return null;
  if (!state.dialog) return state.reader ? null : { x: renderSearchBox(state).caret, y: 0 };
  if (!("editor" in state.dialog)) return null;
  const { box, y } = renderPanel(state, state.dialog);
  return box && { x: FRAME_CELLS + box.caret, y: y + 1 };
}
