import { isLoaded } from "../reading/pages.ts";
import { closeReader } from "../reading/reader.ts";
import {
  copyPart,
  findNextInTab,
  goToTabEdge,
  jumpTo,
  moveInTab,
  openPart,
  openTabFind,
  pageTab,
} from "../tabs/moves.ts";
import { isTabLoaded as ready } from "../tabs/showing.ts";
import { SCROLLING } from "../widgets/bindings.ts";
import type { KeyCommand } from "./global-keys.ts";
import { ANY_TAB_KEYS } from "./reader-keys.ts";

/** The keys that behave differently from the transcript's. */
export const OWN_TAB_KEYS: readonly KeyCommand[] = [
  {
    keys: ["o"],
    help: "go to its place in the transcript; from a listed file, to its diffs",
    isReady: (state) => ready(state) && isLoaded(state),
    run: openPart,
  },
  { keys: ["]"], back: ["["], help: "next / previous file, prompt or section", isReady: ready, run: jumpTo("section") },
  { keys: ["e"], back: ["E"], help: "next / previous failed command", isReady: ready, run: jumpTo("failure") },
  { keys: ["/"], help: "find in this tab", isReady: ready, run: openTabFind },
  { keys: ["n", "ctrl+o"], back: ["N"], help: "next / previous match", isReady: ready, run: findNextInTab },
  { keys: ["y"], help: "copy the command, path, diff or text", isReady: ready, run: copyPart },
  { keys: ["escape", "q", "ctrl+g"], help: "back to the list", run: closeReader },
];

export const TAB_KEYS: readonly KeyCommand[] = [
  { ...SCROLLING.line, isReady: ready, run: moveInTab },
  { ...SCROLLING.page, isReady: ready, run: pageTab },
  { ...SCROLLING.half, isReady: ready, run: (state, direction) => pageTab(state, direction / 2) },
  { ...SCROLLING.edge, isReady: ready, run: goToTabEdge },
  ...OWN_TAB_KEYS,
  ...ANY_TAB_KEYS,
];
