import { openActions, openHelp } from "../dialogs/open.ts";
import { activateRow } from "../launching.ts";
import { getCompletion } from "../list/completion.ts";
import { getEmptyReason } from "../list/empty-lines.ts";
import { isAnswered, isSettled, setEditor, setQuery, toggleExact, updateListRequest } from "../list/listing.ts";
import { canMove, moveSelection, pageList } from "../list/selection.ts";
import { areMatchesLoaded, goToNextMatch } from "../reading/matches.ts";
import { scroll } from "../reading/moves.ts";
import { openReader } from "../reading/reader.ts";
import { type BrowserState, getCurrentRow, getLayout, leave, showMessage, startTask } from "../state.ts";
import { STEPPING } from "../widgets/bindings.ts";
import { applyEditorInput } from "../widgets/editor.ts";
import type { KeyCommand } from "./global-keys.ts";

function accept(state: BrowserState): BrowserState {
  const row = getCurrentRow(state);
  if (row) return activateRow(state, row);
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
  return setEditor(state, applyEditorInput(state.editor, { type: "key", name: "delete" }));
}

/** Any other key goes to the search box. */
export const LIST_KEYS: readonly KeyCommand[] = [
  {
    keys: ["enter"],
    help: "resume the session; under -i, pick it",
    isReady: isSettled,
    isSafeUnseen: isExact,
    run: accept,
  },
  { ...STEPPING, help: "next / previous session", isReady: canMove, run: moveSelection },
  { keys: ["pagedown"], back: ["pageup"], help: "next / previous page", isReady: canMove, run: pageList },
  {
    keys: ["tab"],
    help: "read the session, or complete a filter",
    isReady: (state) => getCompletion(state) !== null || (state.status !== null && isAnswered(state)),
    run: completeOrRead,
  },
  { keys: ["shift+tab"], help: "this project first, or everywhere", run: switchScope },
  { keys: ["ctrl+s"], help: "require every word as typed, or rank", run: toggleExact },
  {
    keys: ["ctrl+o"],
    help: "next match in the preview",
    isReady: (state) => isAnswered(state) && areMatchesLoaded(state),
    run: showNextMatch,
  },
  { keys: ["shift+down"], back: ["shift+up"], help: "scroll the preview", run: scroll },
  { keys: ["ctrl+x"], help: "actions", isReady: isAnswered, run: openActions },
  { keys: ["ctrl+r"], help: "earlier queries", run: (state) => startTask(state, { type: "load-queries" }) },
  { keys: ["f1"], help: "help", run: openHelp },
  { keys: ["escape", "ctrl+g"], help: "quit", run: (state) => leave(state, "quit") },
  { keys: ["ctrl+d"], help: "quit, if the query is empty", run: deleteOrQuit },
];
