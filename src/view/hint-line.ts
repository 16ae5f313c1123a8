/** The bottom line: the keys that matter now, as many as fit. */

import { launchOf } from "../history/launch.ts";
import { type Line, lineWidth, span } from "../model/line.ts";
import { completionOf } from "./list/completion.ts";
import { emptyReason } from "./list/empty-lines.ts";
import { inSubagent } from "./reading/reader.ts";
import { currentRow, type Dialog, layout, type State } from "./state.ts";
import { tabViewOf } from "./tabs/pane.ts";
import { DIM, HEADING, SPACE } from "./widgets/theme.ts";

/** Those of the highest rank are dropped first. */
export type Hint = readonly [key: string, meaning: string, rank: number];

const BACK: Hint = ["Esc", "back", 0];
const QUIT: Hint = ["Esc", "quit", 3];
const ACTIONS: Hint = ["^X", "actions", 2];

const when = (condition: unknown, hint: Hint): Hint[] => (condition ? [hint] : []);

function enterHint(state: State, rank: number): Hint[] {
  const row = currentRow(state);
  if (!row) return [];
  if (state.picking) return [["Enter", state.picking.verb, rank]];
  return when(!("refused" in launchOf(state.context, row.session, { mode: "resume" })), ["Enter", "resume", rank]);
}

function dialogHints(dialog: Dialog): Hint[] {
  if (dialog.type === "sheet") return [["↑↓", "scroll", 1], ["Space", "page", 2], BACK];
  if (dialog.type === "prompt") return [["Enter", "accept", 0], ...when(dialog.folders, ["Tab", "complete", 1]), BACK];
  return [["Enter", "choose", 0], ["↑↓", "move", 1], BACK];
}

const SECTIONS = { changes: "file", commands: "prompt", plan: "section", summary: "section" };

function tabHints(state: State): Hint[] {
  const view = tabViewOf(state);
  return [
    ...when(view?.part.origin, ["o", view?.part.leadsTo ? "its diffs" : "in transcript", 1]),
    ...when(view, ["]/[", view ? SECTIONS[view.tab] : "", 3]),
    ...when(view?.tab === "commands", ["e", "failure", 4]),
    ...when(view, state.tabs.find ? ["n/N", "match", 2] : ["/", "find", 5]),
    ...when(view, ["y", "copy", 7]),
    ["1-5", "tab", layout(state).ruled ? 8 : 1],
    ["J/K", "session", 6],
    ...enterHint(state, 2),
    ["?", "help", 2],
    BACK,
  ];
}

function readerHints(state: State): Hint[] {
  if (state.reader?.tab) return tabHints(state);
  return [
    ...when(state.transcript.matches?.places.length, ["n/N", "match", 2]),
    ["]/[", "prompt", 3],
    ["e", "failure", 5],
    ["c", "change", 7],
    ["o", "open", 3],
    ...when(inSubagent(state), ["Bksp", "parent", 2]),
    ["t", "tools", 8],
    ["/", "find", 2],
    ...enterHint(state, 1),
    ["^X", "actions", 6],
    ["?", "help", 1],
    state.reader?.cameFrom && !state.reader.depth ? ["Esc", state.reader.cameFrom, 0] : BACK,
  ];
}

function listHints(state: State): Hint[] {
  const { listing, status, request, editor } = state;
  const completing = completionOf(state) !== null;
  const row = currentRow(state);
  if (emptyReason(state) === "no-sessions") return [["Enter", "look around a demo history", 0], QUIT];
  return [
    ...enterHint(state, 0),
    ...when(!row && listing?.suggestions.length, ["Enter", "apply", 0]),
    ...when(row || completing, ["Tab", completing ? "complete" : "read", 1]),
    ...when(!row && editor.text, ["^U", "clear", 1]),
    ...when(row?.hit && layout(state).preview, ["^O", "next match", 4]),
    ...when(row && status?.project, ["⇧Tab", request.scope === "project" ? "everywhere" : "project first", 5]),
    ACTIONS,
    ["F1", "help", 6],
    QUIT,
  ];
}

function draw(hints: readonly Hint[], gap: string): Line {
  const parts = hints.flatMap(([key, meaning]) => [span(gap), span(key, HEADING), span(` ${meaning}`, DIM)]);
  return [SPACE, ...parts.slice(1)];
}

export function fitHints(all: readonly Hint[], columns: number): Line {
  const gap = columns >= 100 ? "   " : "  ";
  let hints = all;
  while (hints.length > 1 && lineWidth(draw(hints, gap)) >= columns) {
    const least = hints.reduce((worst, hint) => (hint[2] >= worst[2] ? hint : worst));
    hints = hints.filter((hint) => hint !== least);
  }
  return draw(hints, gap);
}

export function hintLine(state: State): Line {
  const hints = state.dialog ? dialogHints(state.dialog) : state.reader ? readerHints(state) : listHints(state);
  return fitHints(hints, state.size.columns);
}
