import type { BrowserState } from "../state.ts";
import type { Binding, Direction } from "../widgets/bindings.ts";

export type KeyCommand = Binding<BrowserState> &
  Readonly<{
    /** Until this holds, the key waits, and so do those typed after it. */
    isReady?(state: BrowserState, direction: Direction): boolean;
    /** For a queued key: whether it may act on results that the user has not seen yet. */
    isSafeUnseen?(state: BrowserState): boolean;
  }>;
