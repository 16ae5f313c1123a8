import type { BrowserState } from "../state.ts";
import { emit, leave } from "../state.ts";
import type { Binding, Direction } from "../widgets/bindings.ts";

export type KeyCommand = Binding<BrowserState> &
  Readonly<{
    /** Until this holds, the key waits, and so do those typed after it. */
    isReady?(state: BrowserState, direction: Direction): boolean;
    /** For a queued key: whether it may act on results that the user has not seen yet. */
    isSafeUnseen?(state: BrowserState): boolean;
  }>;

/** These never wait behind other keys. */
export const GLOBAL_KEYS: readonly KeyCommand[] = [
  { name: "global.quit", help: "quit", run: (state) => leave(state, "quit") },
  { name: "global.redraw", help: "redraw the screen", run: (state) => emit(state, { type: "repaint" }) },
  { name: "global.suspend", help: "suspend", run: (state) => emit(state, { type: "suspend" }) },
];
