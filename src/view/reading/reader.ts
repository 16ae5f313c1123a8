/** What the reader's keys do, beyond moving the cursor. */

import { moveSelection, select } from "../list/selection.ts";
import type { Row } from "../protocol.ts";
import { type Anchor, begin, type State, say } from "../state.ts";
import { showTab } from "../tabs/showing.ts";
import { stepText } from "../transcript/step-lines.ts";
import type { Direction } from "../widgets/bindings.ts";
import { goTo, withTranscript } from "./pages.ts";
import { readingOf, stepKey } from "./sheet.ts";

/** Lines wrap anew at another width, so only the cursor's step is carried between the preview and the reader. */
function rewrapped(state: State): State {
  const { anchor } = state.transcript;
  if (anchor === "end" || typeof anchor.line !== "number") return state;
  return withTranscript(state, { anchor: { step: anchor.step, line: "match", row: null } });
}

export function openReader(state: State, row: Row | null): State {
  if (!row || state.reader) return state;
  const index = state.listing?.rows.findIndex((other) => other.session.key === row.session.key) ?? -1;
  return {
    ...rewrapped(index < 0 ? state : select(state, index)),
    reader: { row, find: null, depth: 0, tab: null, cameFrom: null },
  };
}

export function closeReader(state: State): State {
  return { ...rewrapped(state), reader: null };
}

export function readNeighbour(state: State, direction: Direction): State {
  // When the session that is being read has left the list, the selection is on the next one already.
  const left = state.listing?.rows[state.selection.index]?.session.key !== state.reader?.row.session.key;
  const moved = moveSelection(state, left && direction > 0 ? 0 : direction);
  const row = moved.listing?.rows[moved.selection.index];
  if (!state.reader || !row || row.session.key === state.reader.row.session.key) {
    return say(state, direction > 0 ? "This is the last session" : "This is the first session");
  }
  return { ...moved, reader: { ...state.reader, row, depth: 0, cameFrom: null } };
}

function withDepth(state: State, by: number): State {
  const { reader } = state;
  return reader ? { ...state, reader: { ...reader, depth: Math.max(0, reader.depth + by) } } : state;
}

export function inSubagent(state: State): boolean {
  return Boolean(state.transcript.shown?.page.parent);
}

export function goToParent(state: State): State {
  const parent = state.transcript.shown?.page.parent;
  if (!parent) return state;
  const anchor: Anchor = parent.number === null ? "end" : { step: parent.number, line: "start", row: null };
  return goTo(withDepth(state, -1), parent.key, anchor);
}

/** Goes back one level: out of a subagent that `o` opened, to the tab that led here, or else out of the reader. */
export function goBack(state: State): State {
  if (state.reader?.depth && inSubagent(state)) return goToParent(state);
  return state.reader?.cameFrom ? showTab(state, state.reader.cameFrom) : closeReader(state);
}

export function openStep(state: State): State {
  const reading = readingOf(state);
  if (!reading) return state;
  const { page, step, cursor, row } = reading;
  if (step.type === "call" && step.child) {
    return goTo(withDepth(state, 1), step.child.key, { step: 0, line: 0, row: 0 });
  }
  const toggled = new Set(state.transcript.toggled);
  const key = stepKey(page.session.key, step.number);
  if (!toggled.delete(key)) toggled.add(key);
  // The step's first line stays where it is, or comes back into view.
  const visible = cursor.line <= row;
  const anchor: Anchor = visible
    ? { step: step.number, line: cursor.line, row }
    : { step: step.number, line: "start", row: null };
  return withTranscript(state, { toggled, anchor });
}

export function copyStep(state: State): State {
  const step = readingOf(state)?.step;
  return step
    ? begin(state, { type: "copy", what: step.type === "call" ? "the call" : "the message", text: stepText(step) })
    : state;
}

const NEXT_TOOLS = { line: "full", full: "hidden", hidden: "line" } as const;
const TOOLS_SAID = { line: "one line each", full: "in full", hidden: "hidden" };

export function cycleTools(state: State): State {
  const tools = NEXT_TOOLS[state.tools];
  return say(withTranscript({ ...state, tools }, { toggled: new Set() }), `Tool calls: ${TOOLS_SAID[tools]}`);
}

export function toggleThinking(state: State): State {
  return say({ ...state, thinking: !state.thinking }, `Thinking: ${state.thinking ? "hidden" : "shown"}`);
}
