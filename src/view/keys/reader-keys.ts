import type { ActionName } from "../../config/default-keys.ts";
import { openActions } from "../dialogs/action-panel.ts";
import { requestForkAtTurn } from "../dialogs/fork-at-turn.ts";
import { openFind, openHelp, openOutline } from "../dialogs/open.ts";
import { acceptRow } from "../dialogs/quota.ts";
import { canMove } from "../list/selection.ts";
import { areBlocksLoaded, goToNextBlock } from "../reading/code-blocks.ts";
import { copyAtCursor, toggleLineSelection } from "../reading/copying.ts";
import { areMatchesLoaded, goToNextMatch } from "../reading/matches.ts";
import type { JumpKind } from "../reading/moves.ts";
import { canScroll, goToEdge, jump, moveCursor, scrollPages } from "../reading/moves.ts";
import { isLoaded } from "../reading/pages.ts";
import {
  closeReader,
  cycleTools,
  goBack,
  goToParent,
  openStep,
  readNeighbour,
  toggleThinking,
} from "../reading/reader.ts";
import { goAlongThread } from "../reading/thread-moves.ts";
import type { BrowserState } from "../state.ts";
import { getTabAction, showNextTab, showTab, TAB_ORDER } from "../tabs/showing.ts";
import { SCROLLING } from "../widgets/bindings.ts";
import type { KeyCommand } from "./global-keys.ts";

/** These keys work the same in the transcript and in the other tabs. */
export const ANY_TAB_KEYS: readonly KeyCommand[] = [
  ...TAB_ORDER.map((tab) => ({
    name: getTabAction(tab),
    help: `the ${tab ?? "transcript"} tab`,
    run: (state: BrowserState) => showTab(state, tab),
  })),
  { name: "reader.next_tab", back: "reader.previous_tab", help: "next / previous tab", run: showNextTab },
  {
    name: "reader.next_session",
    back: "reader.previous_session",
    help: "next / previous session",
    isReady: canMove,
    run: readNeighbour,
  },
  {
    name: "reader.continuation",
    back: "reader.origin",
    help: "what came of the session / its origin",
    isReady: isLoaded,
    run: goAlongThread,
  },
  {
    name: "reader.accept",
    help: "resume the session; under -i, pick it",
    run: (state) => (state.reader ? acceptRow(state, state.reader.row) : state),
  },
  { name: "reader.actions", help: "actions", run: openActions },
  { name: "reader.help", help: "help", run: openHelp },
  { name: "reader.list", help: "back to the list", run: closeReader },
];

function createJumpKey(name: ActionName, back: ActionName, kind: JumpKind): KeyCommand {
  const run: KeyCommand["run"] = (state, direction) => jump(state, kind, direction);
  return { name, back, help: `next / previous ${kind}`, isReady: isLoaded, run };
}

export const READER_KEYS: readonly KeyCommand[] = [
  { ...SCROLLING.line, isReady: canScroll, run: moveCursor },
  { ...SCROLLING.page, isReady: canScroll, run: scrollPages },
  { ...SCROLLING.half, isReady: canScroll, run: (state, direction) => scrollPages(state, direction / 2) },
  { ...SCROLLING.edge, isReady: isLoaded, run: goToEdge },
  { name: "reader.find", help: "find in this session", isReady: isLoaded, run: openFind },
  {
    name: "reader.next_match",
    back: "reader.previous_match",
    help: "next / previous match",
    isReady: areMatchesLoaded,
    run: goToNextMatch,
  },
  createJumpKey("reader.next_prompt", "reader.previous_prompt", "prompt"),
  createJumpKey("reader.next_failure", "reader.previous_failure", "failure"),
  createJumpKey("reader.next_change", "reader.previous_change", "file change"),
  {
    name: "reader.next_code",
    back: "reader.previous_code",
    help: "next / previous code block",
    isReady: areBlocksLoaded,
    run: goToNextBlock,
  },
  { name: "reader.outline", help: "outline of the prompts", isReady: isLoaded, run: openOutline },
  { name: "reader.open", help: "open or fold a call; enter a subagent", isReady: isLoaded, run: openStep },
  { name: "reader.parent", help: "from a subagent to its parent", isReady: isLoaded, run: goToParent },
  { name: "reader.tool_calls", help: "tool calls: one line, in full, hidden", run: cycleTools },
  { name: "reader.thinking", help: "show or hide thinking", run: toggleThinking },
  { name: "reader.select", help: "select lines, or stop selecting", isReady: isLoaded, run: toggleLineSelection },
  { name: "reader.copy", help: "copy the selected lines, code block or message", isReady: isLoaded, run: copyAtCursor },
  { name: "reader.fork", help: "fork at the end of this turn", isReady: isLoaded, run: requestForkAtTurn },
  ...ANY_TAB_KEYS,
  { name: "reader.back", help: "back", run: goBack },
];
