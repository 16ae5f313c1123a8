import { openActions, openFind, openHelp, openOutline } from "../dialogs/open.ts";
import { activateRow } from "../launching.ts";
import { canMove } from "../list/selection.ts";
import { areMatchesLoaded, goToNextMatch } from "../reading/matches.ts";
import type { JumpKind } from "../reading/moves.ts";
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
import type { BrowserState } from "../state.ts";
import { showNextTab, showTab, TAB_ORDER } from "../tabs/showing.ts";
import { SCROLLING } from "../widgets/bindings.ts";
import type { KeyCommand } from "./global-keys.ts";

/** These keys work the same in the transcript and in the other tabs. */
export const ANY_TAB_KEYS: readonly KeyCommand[] = [
  ...TAB_ORDER.map((tab, index) => ({
    keys: [String(index + 1)],
    help: `the ${tab ?? "transcript"} tab`,
    run: (state: BrowserState) => showTab(state, tab),
  })),
  { keys: ["l", "right"], back: ["h", "left"], help: "next / previous tab", run: showNextTab },
  { keys: ["J"], back: ["K"], help: "next / previous session", isReady: canMove, run: readNeighbour },
  {
    keys: ["enter"],
    help: "resume the session; under -i, pick it",
    run: (state) => (state.reader ? activateRow(state, state.reader.row) : state),
  },
  { keys: ["ctrl+x"], help: "actions", run: openActions },
  { keys: ["?", "f1"], help: "help", run: openHelp },
  { keys: ["tab"], help: "back to the list", run: closeReader },
];

function createJumpKey(next: string, previous: string, kind: JumpKind): KeyCommand {
  const run: KeyCommand["run"] = (state, direction) => jump(state, kind, direction);
  return { keys: [next], back: [previous], help: `next / previous ${kind}`, isReady: isLoaded, run };
}

export const READER_KEYS: readonly KeyCommand[] = [
  { ...SCROLLING.line, isReady: canScroll, run: moveCursor },
  { ...SCROLLING.page, isReady: canScroll, run: scrollPages },
  { ...SCROLLING.half, isReady: canScroll, run: (state, direction) => scrollPages(state, direction / 2) },
  { ...SCROLLING.edge, isReady: isLoaded, run: goToEdge },
  { keys: ["/"], help: "find in this session", isReady: isLoaded, run: openFind },
  { keys: ["n", "ctrl+o"], back: ["N"], help: "next / previous match", isReady: areMatchesLoaded, run: goToNextMatch },
  createJumpKey("]", "[", "prompt"),
  createJumpKey("e", "E", "failure"),
  createJumpKey("c", "C", "file change"),
  { keys: ["p"], help: "outline of the prompts", isReady: isLoaded, run: openOutline },
  { keys: ["o"], help: "open or fold a call; enter a subagent", isReady: isLoaded, run: openStep },
  { keys: ["backspace"], help: "from a subagent to its parent", isReady: isLoaded, run: goToParent },
  { keys: ["t"], help: "tool calls: one line, in full, hidden", run: cycleTools },
  { keys: ["T"], help: "show or hide thinking", run: toggleThinking },
  { keys: ["y"], help: "copy the message at the cursor", isReady: isLoaded, run: copyStep },
  ...ANY_TAB_KEYS,
  { keys: ["escape", "q", "ctrl+g"], help: "back", run: goBack },
];
