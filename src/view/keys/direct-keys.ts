import { openActions } from "../dialogs/action-panel.ts";
import { isAnswered } from "../list/listing.ts";
import { DIALOG_KEYS } from "./dialog-keys.ts";
import type { KeyCommand } from "./global-keys.ts";

/** A Ctrl, Alt or F key that the user gave an action does what opening the panel and choosing the action does. */
export const DIRECT_KEYS: readonly Omit<KeyCommand, "help">[] = DIALOG_KEYS.actions
  .filter(({ name }) => name.startsWith("actions."))
  .map(({ name, run }) => ({
    name,
    isReady: (state) => state.reader !== null || isAnswered(state),
    run: (state, direction) => run(openActions(state), direction),
  }));
