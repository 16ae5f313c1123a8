import type { State } from "../state.ts";
import type { Binding, Direction } from "../widgets/bindings.ts";

export type Command = Binding<State> &
  Readonly<{
    /** Until this holds, the key waits, and so do those typed after it. */
    ready?(state: State, direction: Direction): boolean;
    /** For a queued key: whether it may act on results that the user has not seen yet. */
    safeUnseen?(state: State): boolean;
  }>;
