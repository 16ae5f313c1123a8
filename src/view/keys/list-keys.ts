import { openActions, openHelp } from "../dialogs/open.ts";
import { enter } from "../launching.ts";
import { completionOf } from "../list/completion.ts";
import { emptyReason } from "../list/empty-lines.ts";
import { complete, isAnswered, isSettled, withEditor, withQuery, withRequest } from "../list/listing.ts";
import { canMove, moveSelection, pageList } from "../list/selection.ts";
import { knowsMatches, nextMatch } from "../reading/matches.ts";
import { scroll } from "../reading/moves.ts";
import { openReader } from "../reading/reader.ts";
import { begin, currentRow, layout, leave, type State, say } from "../state.ts";
import { edit } from "../widgets/editor.ts";
import type { Command } from "./command.ts";

function accept(state: State): State {
  const row = currentRow(state);
  if (row) return enter(state, row);
  if (emptyReason(state) === "no-sessions") return leave(state, "demo");
  const suggestion = state.listing?.suggestions[state.selection.index];
  return suggestion ? withQuery(state, suggestion.query) : state;
}

function isExact(state: State): boolean {
  const row = currentRow(state);
  return row !== null && row.missing.length === 0 && !row.byMeaning && state.listing?.understood.length === 0;
}

function switchScope(state: State): State {
  if (state.picking) return say(state, "The command chose these sessions. Run it with -a for those of every folder");
  if (state.status && !state.status.project)
    return say(state, "This folder is not a project, so all sessions are listed");
  return withRequest(state, { scope: state.request.scope === "project" ? "everywhere" : "project" });
}

function toggleExact(state: State): State {
  return withRequest(state, { exact: !state.request.exact });
}

function showNextMatch(state: State): State {
  return layout(state).preview ? nextMatch(state, 1) : openReader(state, currentRow(state));
}

function deleteOrQuit(state: State): State {
  if (state.editor.text === "") return leave(state, "quit");
  return withEditor(state, edit(state.editor, { type: "key", name: "delete" }));
}

/** Any other key goes to the search box. */
export const LIST_KEYS: readonly Command[] = [
  {
    keys: ["enter"],
    help: "resume the session; under -i, pick it",
    ready: isSettled,
    safeUnseen: isExact,
    run: accept,
  },
  {
    keys: ["down", "ctrl+n", "ctrl+j"],
    back: ["up", "ctrl+p", "ctrl+k"],
    help: "next / previous session",
    ready: canMove,
    run: moveSelection,
  },
  { keys: ["pagedown"], back: ["pageup"], help: "next / previous page", ready: canMove, run: pageList },
  {
    keys: ["tab"],
    help: "read the session, or complete a filter",
    ready: (state) => completionOf(state) !== null || (state.status !== null && isAnswered(state)),
    run: (state) => (completionOf(state) ? complete(state) : openReader(state, currentRow(state))),
  },
  { keys: ["shift+tab"], help: "this project first, or everywhere", run: switchScope },
  { keys: ["ctrl+s"], help: "require every word as typed, or rank", run: toggleExact },
  {
    keys: ["ctrl+o"],
    help: "next match in the preview",
    ready: (state) => isAnswered(state) && knowsMatches(state),
    run: showNextMatch,
  },
  {
    keys: ["shift+down"],
    back: ["shift+up"],
    help: "scroll the preview",
    run: (state, direction) => scroll(state, direction),
  },
  { keys: ["ctrl+x"], help: "actions", ready: isAnswered, run: openActions },
  { keys: ["ctrl+r"], help: "earlier queries", run: (state) => begin(state, { type: "load-queries" }) },
  { keys: ["f1"], help: "help", run: openHelp },
  { keys: ["escape", "ctrl+g"], help: "quit", run: (state) => leave(state, "quit") },
  { keys: ["ctrl+d"], help: "quit, if the query is empty", run: deleteOrQuit },
];
