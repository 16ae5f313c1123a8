/** The bottom line: the keys that matter now, as many as fit. */

import { type Line, measureLine, toSpan } from "../model/line.ts";
import { explainLaunchRefusal } from "./launching.ts";
import { getCompletion } from "./list/completion.ts";
import { getEmptyReason } from "./list/empty-lines.ts";
import { isInSubagent } from "./reading/reader.ts";
import { type BrowserState, type DialogState, getCurrentRow, getLayout } from "./state.ts";
import { getTabView } from "./tabs/pane.ts";
import { DIM, HEADING, SPACE } from "./widgets/theme.ts";

/** Those of the highest rank are dropped first. */
export type Hint = readonly [key: string, meaning: string, rank: number];

const BACK: Hint = ["Esc", "back", 0];
const QUIT: Hint = ["Esc", "quit", 3];
const ACTIONS: Hint = ["^X", "actions", 2];

const includeIf = (condition: unknown, hint: Hint): Hint[] => (condition ? [hint] : []);

function listEnterHints(state: BrowserState, rank: number): Hint[] {
  const row = getCurrentRow(state);
  if (!row) return [];
  if (state.picking) return [["Enter", state.picking.verb, rank]];
  return includeIf(explainLaunchRefusal(state, row, "resume") === null, ["Enter", "resume", rank]);
}

function listDialogHints(dialog: DialogState): Hint[] {
  if (dialog.type === "text-page") return [["↑↓", "scroll", 1], ["Space", "page", 2], BACK];
  if (dialog.type === "prompt")
    return [["Enter", "accept", 0], ...includeIf(dialog.folders, ["Tab", "complete", 1]), BACK];
  return [["Enter", "choose", 0], ["↑↓", "move", 1], BACK];
}

const SECTIONS = { changes: "file", commands: "prompt", plan: "section", summary: "section" };

function listTabHints(state: BrowserState): Hint[] {
  const view = getTabView(state);
  return [
    ...includeIf(view?.part.origin, ["o", view?.part.leadsTo ? "its diffs" : "in transcript", 1]),
    ...includeIf(view, ["]/[", view ? SECTIONS[view.tab] : "", 3]),
    ...includeIf(view?.tab === "commands", ["e", "failure", 4]),
    ...includeIf(view, state.tabs.find ? ["n/N", "match", 2] : ["/", "find", 5]),
    ...includeIf(view, ["y", "copy", 7]),
    ["1-5", "tab", getLayout(state).ruled ? 8 : 1],
    ["J/K", "session", 6],
    ...listEnterHints(state, 2),
    ["?", "help", 2],
    BACK,
  ];
}

function listReaderHints(state: BrowserState): Hint[] {
  if (state.reader?.tab) return listTabHints(state);
  return [
    ...includeIf(state.transcript.matches?.places.length, ["n/N", "match", 2]),
    ["]/[", "prompt", 3],
    ["e", "failure", 5],
    ["c", "change", 7],
    ["o", "open", 3],
    ...includeIf(isInSubagent(state), ["Bksp", "parent", 2]),
    ["t", "tools", 8],
    ["/", "find", 2],
    ...listEnterHints(state, 1),
    ["^X", "actions", 6],
    ["?", "help", 1],
    state.reader?.cameFrom && !state.reader.depth ? ["Esc", state.reader.cameFrom, 0] : BACK,
  ];
}

function listSessionListHints(state: BrowserState): Hint[] {
  const { listing, status, request, editor } = state;
  const completing = getCompletion(state) !== null;
  const row = getCurrentRow(state);
  if (getEmptyReason(state) === "no-sessions") return [["Enter", "look around a demo history", 0], QUIT];
  return [
    ...listEnterHints(state, 0),
    ...includeIf(!row && listing?.suggestions.length, ["Enter", "apply", 0]),
    ...includeIf(row || completing, ["Tab", completing ? "complete" : "read", 1]),
    ...includeIf(!row && editor.text, ["^U", "clear", 1]),
    ...includeIf(row?.hit && getLayout(state).preview, ["^O", "next match", 4]),
    ...includeIf(row && status?.project, ["⇧Tab", request.scope === "project" ? "everywhere" : "project first", 5]),
    ACTIONS,
    ["F1", "help", 6],
    QUIT,
  ];
}

function renderHints(hints: readonly Hint[], gap: string): Line {
  const parts = hints.flatMap(([key, meaning]) => [toSpan(gap), toSpan(key, HEADING), toSpan(` ${meaning}`, DIM)]);
  return [SPACE, ...parts.slice(1)];
}

export function fitHints(all: readonly Hint[], columns: number): Line {
  const gap = columns >= 100 ? "   " : "  ";
  let hints = all;
  while (hints.length > 1 && measureLine(renderHints(hints, gap)) >= columns) {
    const least = hints.reduce((worst, hint) => (hint[2] >= worst[2] ? hint : worst));
    hints = hints.filter((hint) => hint !== least);
  }
  return renderHints(hints, gap);
}

export function renderHintLine(state: BrowserState): Line {
  if (state.dialog) return fitHints(listDialogHints(state.dialog), state.size.columns);
  return fitHints(state.reader ? listReaderHints(state) : listSessionListHints(state), state.size.columns);
}
