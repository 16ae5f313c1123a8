/** Selecting lines, and copying them or the code block at the cursor, in any tab of the reader. */
import { pluralize } from "../../model/amounts.ts";
import { findCodeBlocks, listEntryBlocks } from "../../model/code-blocks.ts";
import { sanitizeText } from "../../model/safe-text.ts";
import { type BrowserState, copyText, type LineSelection, showMessage } from "../state.ts";
import type { TabPart } from "../tabs/content.ts";
import { getTabView, type TabView } from "../tabs/pane.ts";
import { getPartText } from "../tabs/part-lines.ts";
import { copyVersion, getShownVersion } from "../tabs/versions.ts";
import { findCodeAt } from "../transcript/drawn-blocks.ts";
import { getRowBlock, getRowsText } from "../transcript/row-source.ts";
import { getStepText } from "../transcript/step-lines.ts";
import { createAnchor } from "./moves.ts";
import { updateTranscript } from "./pages.ts";
import { getStepKey, getTranscriptView, type TranscriptView } from "./transcript-view.ts";
import { drawStep, findSelectedRange, getLineAt } from "./viewport.ts";

function getView(state: BrowserState): TabView | TranscriptView | null {
  return state.reader?.tab ? getTabView(state) : getTranscriptView(state);
}

/** All that decides which text a line's number stands for. */
function describeDrawing(state: BrowserState, step: number): string {
  const { reader, size, tools, thinking, tabs, transcript } = state;
  const page = transcript.shown?.page;
  const content = reader?.tab
    ? [reader.tab, tabs.contents[reader.tab]?.parts[step]?.id, tabs.version?.request]
    : [page?.session.key, page?.request.query, transcript.toggled.has(getStepKey(page?.session.key ?? "", step))];
  return JSON.stringify([reader?.row.session.key, content, size.columns, tools, thinking]);
}

export function setLineSelection(state: BrowserState, selection?: LineSelection): BrowserState {
  return state.reader ? { ...state, reader: { ...state.reader, selection } } : state;
}

export function toggleLineSelection(state: BrowserState): BrowserState {
  const view = getView(state);
  const step = view?.scrollable.steps[view.cursor.index]?.number;
  if (state.reader?.selection || !view || step === undefined) return setLineSelection(state);
  return setLineSelection(state, { step, line: view.cursor.line, drawing: describeDrawing(state, step) });
}

/** A selection ends when its lines are drawn anew, and does not grow with a live session. */
export function followLineSelection(state: BrowserState): BrowserState {
  const selection = state.reader?.selection;
  if (!selection) return state;
  if (selection.drawing !== describeDrawing(state, selection.step)) return setLineSelection(state);
  const view = !state.reader?.tab && state.transcript.anchor === "end" && getTranscriptView(state);
  return view ? updateTranscript(state, { anchor: createAnchor(view, view.cursor, view.row) }) : state;
}

function copySelection(state: BrowserState, view: TabView | TranscriptView, selection: LineSelection): BrowserState {
  const [from, to] = findSelectedRange(view, selection);
  const rows = view.scrollable.steps.slice(from.index, to.index + 1).flatMap((_, offset) => {
    const index = from.index + offset;
    const { lines } = drawStep(view.scrollable, index);
    return lines.slice(offset === 0 ? from.line : 0, index === to.index ? to.line + 1 : undefined);
  });
  const text = getRowsText(rows);
  if (text === "") return showMessage(state, "The selected lines have no text");
  return copyText(setLineSelection(state), pluralize(text.split("\n").length, "line"), text);
}

export function isOnCode(state: BrowserState): boolean {
  const view = getView(state);
  return view !== null && getRowBlock(getLineAt(view.scrollable, view.cursor)) !== undefined;
}

const PART_NAMES: Partial<Record<TabPart["type"], string>> = {
  call: "the command",
  file: "the path",
  diff: "the diff",
};

/** Copies the selection, or else the code block at the cursor, or else the whole item there. */
export function copyAtCursor(state: BrowserState): BrowserState {
  const view = getView(state);
  if (!view) return state;
  if (state.reader?.selection) return copySelection(state, view, state.reader.selection);
  const version = "part" in view && view.part.type !== "diff" ? getShownVersion(state) : undefined;
  if (version) return copyVersion(state, version);
  const text = "part" in view ? sanitizeText(getPartText(view.part)) : getStepText(view.step);
  const blocks = "part" in view ? findCodeBlocks(text) : listEntryBlocks(view.step);
  const code = findCodeAt(drawStep(view.scrollable, view.cursor.index).lines, view.cursor.line, blocks);
  if (code !== undefined) return copyText(state, "the code block", code);
  if ("part" in view) return copyText(state, PART_NAMES[view.part.type] ?? "the text", text);
  return copyText(state, view.step.type === "call" ? "the call" : "the message", text);
}
