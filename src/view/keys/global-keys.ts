import { emit, leave } from "../state.ts";
import type { KeyCommand } from "./command.ts";

/** These never wait behind other keys. */
export const GLOBAL_KEYS: readonly KeyCommand[] = [
  { keys: ["ctrl+c", "ctrl+q"], help: "quit", run: (state) => leave(state, "quit") },
  { keys: ["ctrl+l"], help: "redraw the screen", run: (state) => emit(state, { type: "repaint" }) },
  { keys: ["ctrl+z"], help: "suspend", run: (state) => emit(state, { type: "suspend" }) },
];
