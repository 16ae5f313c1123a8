/** Moving the cursor through a transcript. */
import { type Anchor, type State, say } from "../state.ts";
import type { Direction } from "../widgets/bindings.ts";
import { clamp } from "../widgets/window.ts";
import { goTo, isLoaded, withTranscript } from "./pages.ts";
import { type Reading, readingOf } from "./sheet.ts";
import { type Spot, walk } from "./viewport.ts";

/** Lines kept between the cursor and the edge of the pane. */
const MARGIN = 2;

export function anchorAt({ page }: Reading, spot: Spot, row: number | null): Anchor {
  return { step: page.steps[spot.index]?.number ?? 0, line: spot.line, row };
}

function shift(state: State, by: number, rowAfter: (reading: Reading) => number): State {
  const reading = readingOf(state);
  if (!reading) return state;
  const { sheet, cursor, page } = reading;
  const spot = walk(sheet, cursor, by > 0 ? 1 : -1, Math.abs(by)).at(-1) ?? cursor;
  const atEnd = by > 0 && page.later === 0 && walk(sheet, spot, 1, 1).length === 0;
  return withTranscript(state, { anchor: atEnd ? "end" : anchorAt(reading, spot, rowAfter(reading)) });
}

/** The text stays still until the cursor nears an edge. */
export function rowAfterMove({ row, sheet }: Pick<Reading, "row" | "sheet">, by: number): number {
  return clamp(row + by, Math.min(row, MARGIN), Math.max(row, sheet.height - 1 - MARGIN));
}

export function moveCursor(state: State, direction: Direction): State {
  return shift(state, direction, (reading) => rowAfterMove(reading, direction));
}

/** The text moves, and the cursor keeps its row. */
export function scroll(state: State, lines: number): State {
  return isLoaded(state) ? shift(state, lines, ({ row }) => row) : state;
}

export function scrollPages(state: State, pages: number): State {
  const height = readingOf(state)?.sheet.height ?? 1;
  return scroll(state, Math.sign(pages) * Math.max(1, Math.floor((height - 1) * Math.abs(pages))));
}

/** Scrolling waits for steps that are still loading, so that no key is lost at the end of the loaded part. */
export function canScroll(state: State, direction: Direction): boolean {
  if (!isLoaded(state)) return false;
  const reading = state.transcript.pending ? readingOf(state) : null;
  if (!reading || (direction > 0 ? reading.page.later : reading.page.earlier) === 0) return true;
  const { sheet, cursor } = reading;
  return walk(sheet, cursor, direction, sheet.height).length === sheet.height;
}

export function putCursor(state: State, row: number): State {
  const reading = readingOf(state);
  const spot = reading?.spots[row];
  return reading && spot ? withTranscript(state, { anchor: anchorAt(reading, spot, row) }) : state;
}

export function goToEdge(state: State, direction: Direction): State {
  const key = state.transcript.shown?.page.session.key;
  return key === undefined ? state : goTo(state, key, direction > 0 ? "end" : { step: 0, line: 0, row: 0 });
}

export function goToStep(state: State, step: number): State {
  const key = state.transcript.shown?.page.session.key;
  return key === undefined ? state : goTo(state, key, { step, line: "start", row: MARGIN });
}

export function jump(state: State, kind: "prompt" | "failure" | "file change", direction: Direction): State {
  const reading = readingOf(state);
  if (!reading) return state;
  const { prompts, failures, edits } = reading.page.overview;
  const numbers = { prompt: prompts.map(({ number }) => number), failure: failures, "file change": edits }[kind];
  const here = reading.step.number;
  const target = direction > 0 ? numbers.find((number) => number > here) : numbers.findLast((number) => number < here);
  if (target === undefined) {
    return say(
      state,
      numbers.length === 0 ? `No ${kind} in this session` : `No ${direction > 0 ? "later" : "earlier"} ${kind}`,
    );
  }
  return goToStep(kind !== "prompt" && state.tools === "hidden" ? { ...state, tools: "line" } : state, target);
}
