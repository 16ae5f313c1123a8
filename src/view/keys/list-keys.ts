import { openActions } from "../dialogs/action-panel.ts";
import { openHelp } from "../dialogs/open.ts";
import { acceptRow } from "../dialogs/quota.ts";
import { toggleChecked, uncheckAll } from "../list/checked.ts";
import { getCompletion } from "../list/completion.ts";
import { getEmptyReason } from "../list/empty-lines.ts";
import { isAnswered, isSettled, setEditor, setQuery, toggleExact, updateListRequest } from "../list/listing.ts";
import { canMove, moveSelection, pageList } from "../list/selection.ts";
import { areMatchesLoaded, goToNextMatch } from "../reading/matches.ts";
import { scroll } from "../reading/moves.ts";
import { openReader } from "../reading/reader.ts";
import { type BrowserState, getCurrentRow, getLayout, leave, showMessage, startTask } from "../state.ts";
import { deleteCharacter } from "../widgets/editor.ts";
import type { KeyCommand } from "./global-keys.ts";

function accept(state: BrowserState): BrowserState {
  const row = getCurrentRow(state);
  if (row) return acceptRow(state, row);
  if (getEmptyReason(state) === "no-sessions") return leave(state, "demo");
  const suggestion = state.listing?.suggestions[state.selection.index];
  return suggestion ? setQuery(state, suggestion.query) : state;
}

function isExact(state: BrowserState): boolean {
  const row = getCurrentRow(state);
  return row !== null && row.missing.length === 0 && !row.byMeaning && state.listing?.understood.length === 0;
}

function switchScope(state: BrowserState): BrowserState {
  if (state.picking)
    return showMessage(state, "The command chose these sessions. Run it with -a for those of every folder");
  if (state.status && !state.status.project)
    return showMessage(state, "This folder is not a project, so all sessions are listed");
  return updateListRequest(state, { scope: state.request.scope === "project" ? "everywhere" : "project" });
}

function completeOrRead(state: BrowserState): BrowserState {
  const completion = getCompletion(state);
  return completion ? setQuery(state, completion.query) : openReader(state, getCurrentRow(state));
}

function showNextMatch(state: BrowserState): BrowserState {
  return getLayout(state).preview ? goToNextMatch(state, 1) : openReader(state, getCurrentRow(state));
}

function deleteOrQuit(state: BrowserState): BrowserState {
  if (state.editor.text === "") return leave(state, "quit");
  return setEditor(state, deleteCharacter(state.editor, 1));
}

/** Any other key goes to the search box. */
export const LIST_KEYS: readonly KeyCommand[] = [
  {
    name: "list.accept",
    help: "resume the session or go to its tmux pane; under -i, pick it",
    isReady: isSettled,
    isSafeUnseen: isExact,
    run: accept,
  },
  { name: "list.down", back: "list.up", help: "next / previous session", isReady: canMove, run: moveSelection },
  { name: "list.page_down", back: "list.page_up", help: "next / previous page", isReady: canMove, run: pageList },
  {
    name: "list.read",
    help: "read the session, or complete a filter",
    isReady: (state) => getCompletion(state) !== null || (state.status !== null && isAnswered(state)),
    run: completeOrRead,
  },
  { name: "list.scope", help: "this project first, or everywhere", run: switchScope },
  { name: "list.exact", help: "require every word as typed, or rank", run: toggleExact },
  {
    name: "list.next_match",
    help: "next match in the preview",
    isReady: (state) => isAnswered(state) && areMatchesLoaded(state),
    run: showNextMatch,
  },
  { name: "list.preview_down", back: "list.preview_up", help: "scroll the preview", run: scroll },
  {
    name: "list.mark",
    help: "mark or unmark the row, and move down",
    isReady: (state) => isAnswered(state) && canMove(state, 1),
    run: toggleChecked,
  },
  { name: "list.actions", help: "actions", isReady: isAnswered, run: openActions },
  { name: "list.history", help: "earlier queries", run: (state) => startTask(state, { type: "load-queries" }) },
  { name: "list.help", help: "help", run: openHelp },
  {
    name: "list.quit",
    help: "clear the marks, or quit",
    run: (state) => (state.checked.size > 0 ? uncheckAll(state) : leave(state, "quit")),
  },
  { name: "list.quit_if_empty", help: "quit, if the query is empty", run: deleteOrQuit },
];
