import { grouped } from "../../model/amounts.ts";
import type { Matches } from "../protocol.ts";
import { type State, say } from "../state.ts";
import type { Direction } from "../widgets/bindings.ts";
import { anchorAt } from "./moves.ts";
import { ask, goTo, isLoaded, withTranscript } from "./pages.ts";
import { type Reading, readingOf } from "./sheet.ts";
import { drawn } from "./viewport.ts";

export function knowsMatches(state: State): boolean {
  const { subject, matches, failure } = state.transcript;
  return isLoaded(state) && (!subject?.query || matches !== null || failure !== null);
}

/** The place of the first match at or after the cursor, and whether the cursor is on it. */
function placeOf({ places }: Matches, { page, step }: Reading): { index: number; on: boolean } {
  const { key } = page.session;
  const index = places.findIndex((place) => place.key === key && place.number >= step.number);
  if (index >= 0) return { index, on: places[index]?.number === step.number };
  return { index: places.findLastIndex((place) => place.key === key) + 1, on: false };
}

/** "match 2 of 5"; null if there are none, or they are not known yet. */
export function matchLabel(state: State, reading: Reading | null): string | null {
  const { matches } = state.transcript;
  if (!matches || !reading || matches.places.length === 0) return null;
  const { index, on } = placeOf(matches, reading);
  const total = grouped(matches.places.length);
  return on
    ? `match ${grouped(index + 1)} of ${total}`
    : `${total} ${matches.places.length === 1 ? "match" : "matches"}`;
}

function goToMatch(state: State, { places, query }: Matches, index: number): State {
  const place = places.at(index % places.length);
  if (!place) return say(state, `No match for ${query} in this session`);
  return goTo(state, place.key, { step: place.number, line: "match", row: null });
}

/** A match in the cursor's own step that lies off the screen. */
function hiddenMatch({ sheet, cursor, spots }: Reading, direction: Direction): number | undefined {
  const edge = spots.at(direction > 0 ? -1 : 0);
  if (edge?.index !== cursor.index) return undefined;
  const { matchLines } = drawn(sheet, cursor.index);
  return direction > 0 ? matchLines.find((line) => line > edge.line) : matchLines.findLast((line) => line < edge.line);
}

export function nextMatch(state: State, direction: Direction): State {
  const { matches } = state.transcript;
  const reading = readingOf(state);
  if (!matches?.query || !reading) return state.reader ? say(state, "Nothing to find yet: press /") : state;
  const line = hiddenMatch(reading, direction);
  if (line !== undefined)
    return withTranscript(state, { anchor: anchorAt(reading, { ...reading.cursor, line }, null) });
  const { index, on } = placeOf(matches, reading);
  return goToMatch(state, matches, direction < 0 ? index - 1 : index + (on ? 1 : 0));
}

/** Looks for other text in the session being read, from the cursor on. */
export function find(state: State, text: string): State {
  const { reader, transcript } = state;
  const reading = readingOf(state);
  const query = text.trim();
  if (!reader || !reading) return state;
  if (query === "" || query === transcript.subject?.query) return nextMatch(state, 1);
  const subject = { key: reader.row.session.key, query, exact: true };
  const asked = withTranscript(
    { ...state, reader: { ...reader, find: query } },
    { subject, matches: null, seeking: true },
  );
  return ask(asked, reading.page.session.key, reading.step.number, anchorAt(reading, reading.cursor, reading.row));
}

export function receiveMatches(state: State, matches: Matches): State {
  const { subject, seeking } = state.transcript;
  if (subject?.key !== matches.key || subject.query !== matches.query) return state;
  const known = withTranscript(state, { matches, seeking: false });
  const reading = seeking ? readingOf(known) : null;
  return reading ? goToMatch(known, matches, placeOf(matches, reading).index) : known;
}
