import { formatNumber, pluralize } from "../../model/amounts.ts";
import type { TranscriptMatches } from "../protocol.ts";
import { type BrowserState, showMessage } from "../state.ts";
import type { Direction } from "../widgets/bindings.ts";
import { getKeyLabel } from "../widgets/bindings.ts";
import { createAnchor } from "./moves.ts";
import { goTo, isLoaded, requestPage, updateTranscript } from "./pages.ts";
import { getTranscriptView, type TranscriptView } from "./transcript-view.ts";
import { drawStep } from "./viewport.ts";

export function areMatchesLoaded(state: BrowserState): boolean {
  const { subject, matches, failure } = state.transcript;
  return isLoaded(state) && (!subject?.query || matches !== null || failure !== null);
}

/** The place of the first match at or after the cursor, and whether the cursor is on it. */
function locateCursor({ places }: TranscriptMatches, { page, step }: TranscriptView): { index: number; on: boolean } {
  const { key } = page.session;
  const index = places.findIndex((place) => place.key === key && place.number >= step.number);
  if (index >= 0) return { index, on: places[index]?.number === step.number };
  return { index: places.findLastIndex((place) => place.key === key) + 1, on: false };
}

/** "match 2 of 5"; null if there are none, or they are not known yet. */
export function formatMatchLabel(state: BrowserState, view: TranscriptView | null): string | null {
  const { matches } = state.transcript;
  if (!matches || !view || matches.places.length === 0) return null;
  const { index, on } = locateCursor(matches, view);
  const total = matches.places.length;
  return on ? `match ${formatNumber(index + 1)} of ${formatNumber(total)}` : pluralize(total, "match", "matches");
}

function goToMatch(state: BrowserState, { places, query }: TranscriptMatches, index: number): BrowserState {
  const place = places.at(index % places.length);
  if (!place) return showMessage(state, `No match for ${query} in this session`);
  return goTo(state, place.key, { step: place.number, line: "match", row: null });
}

/** A match in the cursor's own step that lies off the screen. */
function findOffscreenMatch({ scrollable, cursor, positions }: TranscriptView, direction: Direction) {
  const edge = positions.at(direction > 0 ? -1 : 0);
  if (edge?.index !== cursor.index) return undefined;
  const { matchLines } = drawStep(scrollable, cursor.index);
  return direction > 0 ? matchLines.find((line) => line > edge.line) : matchLines.findLast((line) => line < edge.line);
}

export function goToNextMatch(state: BrowserState, direction: Direction): BrowserState {
  const { matches } = state.transcript;
  const view = getTranscriptView(state);
  if (!matches?.query || !view)
    return state.reader ? showMessage(state, `Nothing to find yet: press ${getKeyLabel(state, "reader.find")}`) : state;
  const line = findOffscreenMatch(view, direction);
  if (line !== undefined)
    return updateTranscript(state, { anchor: createAnchor(view, { ...view.cursor, line }, null) });
  const { index, on } = locateCursor(matches, view);
  return goToMatch(state, matches, direction < 0 ? index - 1 : index + (on ? 1 : 0));
}

/** Looks for other text in the session being read, from the cursor on. */
export function findInSession(state: BrowserState, text: string): BrowserState {
  const { reader, transcript } = state;
  const view = getTranscriptView(state);
  const query = text.trim();
  if (!reader || !view) return state;
  if (query === "" || query === transcript.subject?.query) return goToNextMatch(state, 1);
  const subject = { key: reader.row.session.key, query, exact: true };
  const finding = { ...state, reader: { ...reader, find: query } };
  const next = updateTranscript(finding, { subject, matches: null, seeking: true });
  return requestPage(next, view.page.session.key, view.step.number, createAnchor(view, view.cursor, view.row));
}

export function receiveMatches(state: BrowserState, matches: TranscriptMatches): BrowserState {
  const { subject, seeking } = state.transcript;
  if (subject?.key !== matches.key || subject.query !== matches.query) return state;
  const known = updateTranscript(state, { matches, seeking: false });
  const view = seeking ? getTranscriptView(known) : null;
  return view ? goToMatch(known, matches, locateCursor(matches, view).index) : known;
}
