/** What the reader's keys do, beyond moving the cursor. */

import { moveSelection, selectRow } from "../list/selection.ts";
import type { ListRow } from "../protocol.ts";
import { type Anchor, type BrowserState, showMessage } from "../state.ts";
import { closeVersions, showTab } from "../tabs/showing.ts";
import type { Direction } from "../widgets/bindings.ts";
import { setLineSelection } from "./copying.ts";
import { goTo, updateTranscript } from "./pages.ts";
import { goAlongThread, returnFromLink } from "./thread-moves.ts";
import { getStepKey, getTranscriptView } from "./transcript-view.ts";

/** Lines wrap anew at another width, so only the cursor's step is carried between the preview and the reader. */
function resetAnchorLine(state: BrowserState): BrowserState {
  const { anchor } = state.transcript;
  if (anchor === "end" || typeof anchor.line !== "number") return state;
  return updateTranscript(state, { anchor: { step: anchor.step, line: "match", row: null } });
}

export function openReader(state: BrowserState, row: ListRow | null): BrowserState {
  if (!row || state.reader) return state;
  const index = state.listing?.rows.findIndex((other) => other.session.key === row.session.key) ?? -1;
  const selected = index < 0 ? state : selectRow(state, index);
  return { ...resetAnchorLine(selected), reader: { row, find: null, depth: 0, tab: null, cameFrom: null } };
}

export function closeReader(state: BrowserState): BrowserState {
  return { ...resetAnchorLine(state), reader: null };
}

export function readNeighbour(state: BrowserState, direction: Direction): BrowserState {
  // When the session that is being read has left the list, the selection is on the next one already.
  const left =
    !state.reader?.previous &&
    state.listing?.rows[state.selection.index]?.session.key !== state.reader?.row.session.key;
  const moved = moveSelection(state, left && direction > 0 ? 0 : direction);
  const row = moved.listing?.rows[moved.selection.index];
  if (!state.reader || !row || row.session.key === state.reader.row.session.key) {
    return showMessage(state, direction > 0 ? "This is the last session" : "This is the first session");
  }
  return { ...moved, reader: { ...state.reader, row, depth: 0, cameFrom: null, previous: undefined } };
}

function changeDepth(state: BrowserState, by: number): BrowserState {
  const { reader } = state;
  return reader ? { ...state, reader: { ...reader, depth: Math.max(0, reader.depth + by) } } : state;
}

export function isInSubagent(state: BrowserState): boolean {
  return Boolean(state.transcript.shown?.page.parent);
}

export function goToParent(state: BrowserState): BrowserState {
  const parent = state.transcript.shown?.page.parent;
  if (!parent) return state;
  const anchor: Anchor = parent.number === null ? "end" : { step: parent.number, line: "start", row: null };
  return goTo(changeDepth(state, -1), parent.key, anchor);
}

/** Goes back one level: out of a selection, out of a subagent that `o` opened, to the tab or session that led here. */
export function goBack(state: BrowserState): BrowserState {
  const { reader } = state;
  if (reader?.selection) return setLineSelection(state);
  if (reader?.tab === "changes" && state.tabs.version) return closeVersions(state);
  if (reader?.depth && !reader.tab && isInSubagent(state)) return goToParent(state);
  if (reader?.cameFrom) return showTab(state, reader.cameFrom);
  return reader?.previous ? returnFromLink(state) : closeReader(state);
}

/** From the list, the origin opens in the reader. */
export function readOrigin(state: BrowserState, row: ListRow): BrowserState {
  if (state.reader) return goAlongThread(state, -1);
  const opened = openReader(state, row);
  return { ...opened, reader: opened.reader && { ...opened.reader, seeksOrigin: true } };
}

export function openStep(state: BrowserState): BrowserState {
  const view = getTranscriptView(state);
  if (!view) return state;
  const { page, step, cursor, row } = view;
  if (step.type === "call" && step.child) {
    return goTo(changeDepth(state, 1), step.child.key, { step: 0, line: 0, row: 0 });
  }
  const toggled = new Set(state.transcript.toggled);
  const key = getStepKey(page.session.key, step.number);
  if (!toggled.delete(key)) toggled.add(key);
  // The step's first line stays where it is, or comes back into view.
  const position = cursor.line <= row ? { line: cursor.line, row } : ({ line: "start", row: null } as const);
  return updateTranscript(state, { toggled, anchor: { step: step.number, ...position } });
}

const NEXT_TOOLS = { line: "full", full: "hidden", hidden: "line" } as const;
const TOOLS_LABELS = { line: "one line each", full: "in full", hidden: "hidden" };

export function cycleTools(state: BrowserState): BrowserState {
  const tools = NEXT_TOOLS[state.tools];
  return showMessage(
    updateTranscript({ ...state, tools }, { toggled: new Set() }),
    `Tool calls: ${TOOLS_LABELS[tools]}`,
  );
}

export function toggleThinking(state: BrowserState): BrowserState {
  return showMessage({ ...state, thinking: !state.thinking }, `Thinking: ${state.thinking ? "hidden" : "shown"}`);
}
