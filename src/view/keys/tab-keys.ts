import { copyAtCursor, toggleLineSelection } from "../reading/copying.ts";
import { isLoaded } from "../reading/pages.ts";
import { goBack } from "../reading/reader.ts";
import { findNextInTab, goToTabEdge, jumpTo, moveInTab, openPart, openTabFind, pageTab } from "../tabs/moves.ts";
import { isTabLoaded as ready } from "../tabs/showing.ts";
import { openSaveVersion, stepVersion } from "../tabs/versions.ts";
import { SCROLLING } from "../widgets/bindings.ts";
import type { KeyCommand } from "./global-keys.ts";
import { ANY_TAB_KEYS } from "./reader-keys.ts";

/** The keys that behave differently from the transcript's. */
export const OWN_TAB_KEYS: readonly KeyCommand[] = [
  {
    name: "reader.open",
    help: "go to its place in the transcript; from a listed file, to its diffs",
    isReady: (state) => ready(state) && isLoaded(state),
    run: openPart,
  },
  {
    name: "reader.next_prompt",
    back: "reader.previous_prompt",
    help: "next / previous file, prompt or section",
    isReady: ready,
    run: jumpTo("section"),
  },
  {
    name: "reader.next_failure",
    back: "reader.previous_failure",
    help: "next / previous failed command",
    isReady: ready,
    run: jumpTo("failure"),
  },
  { name: "reader.find", help: "find in this tab", isReady: ready, run: openTabFind },
  {
    name: "reader.next_match",
    back: "reader.previous_match",
    help: "next / previous match",
    isReady: ready,
    run: findNextInTab,
  },
  { name: "reader.select", help: "select lines, or stop selecting", isReady: ready, run: toggleLineSelection },
  {
    name: "reader.copy",
    help: "copy the selected lines, code block, command, path, diff, version or text",
    isReady: ready,
    run: copyAtCursor,
  },
  {
    name: "reader.next_version",
    back: "reader.previous_version",
    help: "next / previous version of the file, in the changes tab",
    isReady: ready,
    run: stepVersion,
  },
  { name: "reader.save_version", help: "save that version to a new file", isReady: ready, run: openSaveVersion },
  { name: "reader.back", help: "back", run: goBack },
];

export const TAB_KEYS: readonly KeyCommand[] = [
  { ...SCROLLING.line, isReady: ready, run: moveInTab },
  { ...SCROLLING.page, isReady: ready, run: pageTab },
  { ...SCROLLING.half, isReady: ready, run: (state, direction) => pageTab(state, direction / 2) },
  { ...SCROLLING.edge, isReady: ready, run: goToTabEdge },
  ...OWN_TAB_KEYS,
  ...ANY_TAB_KEYS,
];
