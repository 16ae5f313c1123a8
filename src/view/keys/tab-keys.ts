import { isLoaded } from "../reading/pages.ts";
import { closeReader } from "../reading/reader.ts";
import type { State } from "../state.ts";
import {
  copyPart,
  goToTabEdge,
  jumpInTab,
  moveInTab,
  nextInTab,
  openPart,
  openTabFind,
  pageTab,
} from "../tabs/moves.ts";
import { tabIsLoaded as ready } from "../tabs/showing.ts";
import type { Command } from "./command.ts";
import { ANY_TAB_KEYS } from "./reader-keys.ts";
import { SCROLLING } from "./scrolling.ts";

/** The keys that behave differently from the transcript's. */
export const OWN_TAB_KEYS: readonly Command[] = [
  {
    keys: ["o"],
    help: "go to its place in the transcript; from a listed file, to its diffs",
    ready: (state: State) => ready(state) && isLoaded(state),
    run: openPart,
  },
  {
    keys: ["]"],
    back: ["["],
    help: "next / previous file, prompt or section",
    ready,
    run: (state, direction) => jumpInTab(state, "section", direction),
  },
  {
    keys: ["e"],
    back: ["E"],
    help: "next / previous failed command",
    ready,
    run: (state, direction) => jumpInTab(state, "failure", direction),
  },
  { keys: ["/"], help: "find in this tab", ready, run: openTabFind },
  { keys: ["n", "ctrl+o"], back: ["N"], help: "next / previous match", ready, run: nextInTab },
  { keys: ["y"], help: "copy the command, path, diff or text", ready, run: copyPart },
  { keys: ["escape", "q", "ctrl+g"], help: "back to the list", run: closeReader },
];

export const TAB_KEYS: readonly Command[] = [
  { ...SCROLLING.line, ready, run: moveInTab },
  { ...SCROLLING.page, ready, run: pageTab },
  { ...SCROLLING.half, ready, run: (state, direction) => pageTab(state, direction / 2) },
  { ...SCROLLING.edge, ready, run: goToTabEdge },
  ...OWN_TAB_KEYS,
  ...ANY_TAB_KEYS,
];
