import { openActions, openFind, openHelp, openOutline } from "../dialogs/open.ts";
import { enter } from "../launching.ts";
import { canMove } from "../list/selection.ts";
import { knowsMatches, nextMatch } from "../reading/matches.ts";
import { canScroll, goToEdge, jump, moveCursor, scrollPages } from "../reading/moves.ts";
import { isLoaded } from "../reading/pages.ts";
import {
  closeReader,
  copyStep,
  cycleTools,
  goBack,
  goToParent,
  openStep,
  readNeighbour,
  toggleThinking,
} from "../reading/reader.ts";
import { nextTab, showTab, TAB_ORDER } from "../tabs/showing.ts";
import type { Command } from "./command.ts";
import { SCROLLING } from "./scrolling.ts";

/** These keys work the same in the transcript and in the other tabs. */
export const ANY_TAB_KEYS: readonly Command[] = [
  ...TAB_ORDER.map(
    (tab, index): Command => ({
      keys: [String(index + 1)],
      help: `the ${tab ?? "transcript"} tab`,
      run: (state) => showTab(state, tab),
    }),
  ),
  { keys: ["l", "right"], back: ["h", "left"], help: "next / previous tab", run: nextTab },
  { keys: ["J"], back: ["K"], help: "next / previous session", ready: canMove, run: readNeighbour },
  {
    keys: ["enter"],
    help: "resume the session; under -i, pick it",
    run: (state) => (state.reader ? enter(state, state.reader.row) : state),
  },
  { keys: ["ctrl+x"], help: "actions", run: openActions },
  { keys: ["?", "f1"], help: "help", run: openHelp },
  { keys: ["tab"], help: "back to the list", run: closeReader },
];

export const READER_KEYS: readonly Command[] = [
  { ...SCROLLING.line, ready: canScroll, run: moveCursor },
  { ...SCROLLING.page, ready: canScroll, run: scrollPages },
  { ...SCROLLING.half, ready: canScroll, run: (state, direction) => scrollPages(state, direction / 2) },
  { ...SCROLLING.edge, ready: isLoaded, run: goToEdge },
  { keys: ["/"], help: "find in this session", ready: isLoaded, run: openFind },
  { keys: ["n", "ctrl+o"], back: ["N"], help: "next / previous match", ready: knowsMatches, run: nextMatch },
  {
    keys: ["]"],
    back: ["["],
    help: "next / previous prompt",
    ready: isLoaded,
    run: (state, direction) => jump(state, "prompt", direction),
  },
  {
    keys: ["e"],
    back: ["E"],
    help: "next / previous failure",
    ready: isLoaded,
    run: (state, direction) => jump(state, "failure", direction),
  },
  {
    keys: ["c"],
    back: ["C"],
    help: "next / previous file change",
    ready: isLoaded,
    run: (state, direction) => jump(state, "file change", direction),
  },
  { keys: ["p"], help: "outline of the prompts", ready: isLoaded, run: openOutline },
  { keys: ["o"], help: "open or fold a call; enter a subagent", ready: isLoaded, run: openStep },
  { keys: ["backspace"], help: "from a subagent to its parent", ready: isLoaded, run: goToParent },
  { keys: ["t"], help: "tool calls: one line, in full, hidden", run: cycleTools },
  { keys: ["T"], help: "show or hide thinking", run: toggleThinking },
  { keys: ["y"], help: "copy the message at the cursor", ready: isLoaded, run: copyStep },
  ...ANY_TAB_KEYS,
  { keys: ["escape", "q", "ctrl+g"], help: "back", run: goBack },
];
