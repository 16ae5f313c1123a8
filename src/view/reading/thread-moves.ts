/** Going to a session's origin or successor, and back. */
import { shorten } from "../../model/safe-text.ts";
import type { ListRow, ThreadLink } from "../protocol.ts";
import {
  type Anchor,
  type BrowserState,
  getLinks,
  NO_TABS,
  openMenu,
  type ReaderState,
  showMessage,
} from "../state.ts";
import { describeRelation, nameLinked } from "../thread-links.ts";
import { formatTimeSpan } from "../times.ts";
import type { Direction } from "../widgets/bindings.ts";
import { followSession, isLoaded, requestPage } from "./pages.ts";

const NO_ORIGIN = "This session does not continue another.";
/** A choice keeps this much for its frame, relation and time, since forks often share a title. */
const NOTE_CELLS = 48;

function showInReader(state: BrowserState, reader: ReaderState, key: string, anchor: Anchor): BrowserState {
  return requestPage(followSession({ ...state, reader }), key, anchor === "end" ? anchor : anchor.step, anchor);
}

/** Returns to where a link was followed from, which may be the list. */
export function returnFromLink(state: BrowserState): BrowserState {
  const previous = state.reader?.previous;
  if (!previous || previous === "list") return { ...state, reader: null };
  const tabs = { ...NO_TABS, key: previous.reader.row.session.key, cursors: previous.cursors };
  return showInReader({ ...state, tabs }, previous.reader, previous.key, previous.anchor);
}

export function followLink(state: BrowserState, { row, step }: ThreadLink): BrowserState {
  const { reader, transcript } = state;
  if (!reader || !transcript.shown) return state;
  const { key } = row.session;
  const earlier = reader.previous === "list" ? undefined : reader.previous?.reader;
  if (earlier?.row.session.key === key && !earlier.tab) return returnFromLink(state);
  const here = {
    reader,
    key: transcript.shown.page.session.key,
    anchor: transcript.anchor,
    cursors: state.tabs.cursors,
  };
  const previous = reader.seeksOrigin ? ("list" as const) : here;
  const next = { row, find: null, depth: 0, tab: null, cameFrom: null, previous };
  return showInReader(state, next, key, step === null ? "end" : { step, line: "start", row: null });
}

export function goAlongThread(state: BrowserState, direction: Direction): BrowserState {
  const links = getLinks(state).filter((link) => link.direction === direction);
  const [first] = links;
  const from = state.reader?.row.session;
  if (!first || !from) return showMessage(state, direction > 0 ? "No session continues this one." : NO_ORIGIN);
  if (links.length === 1) return followLink(state, first);
  const choices = links.toReversed().map((link) => {
    const { session } = link.row;
    return {
      label: shorten(nameLinked(session, from), Math.max(20, state.size.columns - NOTE_CELLS)),
      note: `${describeRelation(link).replace(/ \w+$/, "")} · ${formatTimeSpan(session.modifiedAt, session.modifiedAt, state.now)}`,
      run: (next: BrowserState) => followLink(next, link),
    };
  });
  return openMenu(state, { title: "What came of this session", intro: [], choices });
}

/** Without a preview, the links are not known until the reader has opened. */
export function explainNoOrigin(state: BrowserState, row: ListRow): string | null {
  const isKnown = state.transcript.shown?.row.session.key === row.session.key;
  return isKnown && !getLinks(state).some(({ direction }) => direction < 0) ? NO_ORIGIN : null;
}

/** Completes the list's action, once the links of the session that it opened have come. */
export function followOrigin(state: BrowserState): BrowserState {
  if (!state.reader?.seeksOrigin || !isLoaded(state)) return state;
  const origin = getLinks(state).find(({ direction }) => direction < 0);
  return origin ? followLink(state, origin) : followSession(showMessage({ ...state, reader: null }, NO_ORIGIN));
}
