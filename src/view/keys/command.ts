import type { State } from "../state.ts";
import type { Binding, Direction } from "../widgets/bindings.ts";

export type Command = Binding<State> &
  Readonly<{
    /** Until this holds, the key waits, and so do those typed after it. */
    ready?(state: State, direction: Direction): boolean;
    /** For a key that had to wait: whether it may act on what the user has not yet seen. */
    safeUnseen?(state: State): boolean;
  }>;
