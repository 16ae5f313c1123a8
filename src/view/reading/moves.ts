/** Moving the cursor through a transcript. */
import { type Anchor, type BrowserState, showMessage } from "../state.ts";
import type { Direction } from "../widgets/bindings.ts";
import { clamp } from "../widgets/window.ts";
import { goTo, isLoaded, updateTranscript } from "./pages.ts";
import { getTranscriptView, type TranscriptView } from "./transcript-view.ts";
import { type LinePosition, walkLines } from "./viewport.ts";

/** Lines kept between the cursor and the edge of the pane. */
const MARGIN = 2;

export function createAnchor({ page }: TranscriptView, position: LinePosition, row: number | null): Anchor {
  return { step: page.steps[position.index]?.number ?? 0, line: position.line, row };
}

function shift(state: BrowserState, by: number, rowAfter: (view: TranscriptView) => number): BrowserState {
  const view = getTranscriptView(state);
  if (!view) return state;
  const { scrollable, cursor, page } = view;
  const position = walkLines(scrollable, cursor, by > 0 ? 1 : -1, Math.abs(by)).at(-1) ?? cursor;
  const atEnd = by > 0 && page.later === 0 && walkLines(scrollable, position, 1, 1).length === 0;
  return updateTranscript(state, { anchor: atEnd ? "end" : createAnchor(view, position, rowAfter(view)) });
}

/** The text stays still until the cursor nears an edge. */
export function getRowAfterMove({ row, scrollable }: Pick<TranscriptView, "row" | "scrollable">, by: number): number {
  return clamp(row + by, Math.min(row, MARGIN), Math.max(row, scrollable.height - 1 - MARGIN));
}

export function moveCursor(state: BrowserState, direction: Direction): BrowserState {
  return shift(state, direction, (view) => getRowAfterMove(view, direction));
}

/** The text moves, and the cursor keeps its row. */
export function scroll(state: BrowserState, lines: number): BrowserState {
  return isLoaded(state) ? shift(state, lines, ({ row }) => row) : state;
}

export function countPageLines(height: number, pages: number): number {
  return Math.sign(pages) * Math.max(1, Math.floor((height - 1) * Math.abs(pages)));
}

export function scrollPages(state: BrowserState, pages: number): BrowserState {
  return scroll(state, countPageLines(getTranscriptView(state)?.scrollable.height ?? 1, pages));
}

/** Scrolling waits for steps that are still loading, so that no key is lost at the end of the loaded part. */
export function canScroll(state: BrowserState, direction: Direction): boolean {
  if (!isLoaded(state)) return false;
  const view = state.transcript.pending ? getTranscriptView(state) : null;
  if (!view || (direction > 0 ? view.page.later : view.page.earlier) === 0) return true;
  const { scrollable, cursor } = view;
  return walkLines(scrollable, cursor, direction, scrollable.height).length === scrollable.height;
}

export function putCursor(state: BrowserState, row: number): BrowserState {
  const view = getTranscriptView(state);
  const position = view?.positions[row];
  return view && position ? updateTranscript(state, { anchor: createAnchor(view, position, row) }) : state;
}

export function goToEdge(state: BrowserState, direction: Direction): BrowserState {
  const key = state.transcript.shown?.page.session.key;
  return key === undefined ? state : goTo(state, key, direction > 0 ? "end" : { step: 0, line: 0, row: 0 });
}

export function goToStep(state: BrowserState, step: number): BrowserState {
  const key = state.transcript.shown?.page.session.key;
  return key === undefined ? state : goTo(state, key, { step, line: "start", row: MARGIN });
}

export type JumpKind = "prompt" | "failure" | "file change";

export function jump(state: BrowserState, kind: JumpKind, direction: Direction): BrowserState {
  const view = getTranscriptView(state);
  if (!view) return state;
  const { prompts, failures, edits } = view.page.overview;
  const numbers = { prompt: prompts.map(({ number }) => number), failure: failures, "file change": edits }[kind];
  const here = view.step.number;
  const target = direction > 0 ? numbers.find((number) => number > here) : numbers.findLast((number) => number < here);
  if (numbers.length === 0) return showMessage(state, `No ${kind} in this session`);
  if (target === undefined) return showMessage(state, `No ${direction > 0 ? "later" : "earlier"} ${kind}`);
  return goToStep(kind !== "prompt" && state.tools === "hidden" ? { ...state, tools: "line" } : state, target);
}
