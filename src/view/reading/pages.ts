/** Keeps the transcript on the selected session, and enough of it loaded. */
import { removeRepeatedNeedles } from "../../model/needles.ts";
import type { PageRequest, TranscriptPage } from "../protocol.ts";
import {
  type Anchor,
  type BrowserState,
  getCurrentRow,
  getLayout,
  NO_TRANSCRIPT,
  type TranscriptState,
} from "../state.ts";
import { getTranscriptView } from "./transcript-view.ts";
import { walkLines } from "./viewport.ts";

export function updateTranscript(state: BrowserState, change: Partial<TranscriptState>): BrowserState {
  return { ...state, transcript: { ...state.transcript, ...change } };
}

function isSamePage(a: PageRequest | null, b: PageRequest): boolean {
  return a?.key === b.key && a.query === b.query && a.exact === b.exact && a.around === b.around && a.reach === b.reach;
}

export function requestPage(
  state: BrowserState,
  key: string,
  around: PageRequest["around"],
  goal: TranscriptState["goal"],
): BrowserState {
  const { query = "", exact = false } = state.transcript.subject ?? {};
  // Reading ahead adds to the loaded steps, but a jump would replace those that are selected.
  const reach =
    goal !== null && key === state.transcript.shown?.page.session.key ? state.reader?.selection?.step : undefined;
  return updateTranscript(state, { request: { key, query, exact, around, reach }, pending: true, goal });
}

/** What is on screen is what the user last asked for, so keys may act on it. */
export function isLoaded({ transcript }: BrowserState): boolean {
  return transcript.goal === null;
}

/** Moves the cursor to a step of this or another session, loading it first if need be. */
export function goTo(state: BrowserState, key: string, anchor: Anchor): BrowserState {
  const page = state.transcript.shown?.page;
  const loaded =
    page?.session.key === key &&
    (page.later === 0 || (anchor !== "end" && anchor.step <= (page.steps.at(-1)?.number ?? -1))) &&
    (page.earlier === 0 || anchor === "end" || anchor.step >= (page.steps[0]?.number ?? 0));
  if (loaded) return updateTranscript(state, { anchor });
  return requestPage(state, key, anchor === "end" ? "end" : anchor.step, anchor);
}

/** One page out of two of the same transcript, or null if there is a gap between them. */
function joinPages(old: TranscriptPage, next: TranscriptPage): TranscriptPage | null {
  const sameQuery = old.request.query === next.request.query && old.request.exact === next.request.exact;
  if (old.session.key !== next.session.key || !sameQuery) return null;
  const start = next.earlier - old.earlier;
  const end = start + next.steps.length;
  if (start > old.steps.length || end < 0) return null;
  const before = old.steps.slice(0, Math.max(0, start));
  const after = old.steps.slice(end, end + next.later);
  return {
    ...next,
    steps: [...before, ...next.steps, ...after],
    earlier: next.earlier - before.length,
    later: next.later - after.length,
    needles: removeRepeatedNeedles([...old.needles, ...next.needles]),
  };
}

export function receivePage(state: BrowserState, page: TranscriptPage): BrowserState {
  const { request, goal, shown, anchor } = state.transcript;
  const row = getCurrentRow(state);
  if (!row || !isSamePage(request, page.request)) return state;
  const answered = { pending: false, goal: null, failure: null };
  const joined = shown && joinPages(shown.page, page);
  // A page that is sent again may have moved on from where the user is reading.
  if (goal === null && shown && !joined && anchor !== "end") return updateTranscript(state, answered);
  const focus: Anchor = page.focus === null ? "end" : { step: page.focus, line: "best", row: null };
  const target = goal === "focus" ? focus : (goal ?? anchor);
  return updateTranscript(state, { ...answered, shown: { row, page: joined ?? page }, anchor: target });
}

export function receiveFailure(state: BrowserState, request: PageRequest, failure: string): BrowserState {
  if (!isSamePage(state.transcript.request, request)) return state;
  return updateTranscript(state, { pending: false, goal: null, seeking: false, shown: null, failure });
}

/** Asks for the steps just beyond the screen before they are needed, and for the end while the cursor follows it. */
function readAhead(state: BrowserState): BrowserState {
  const { pending, shown, anchor, request } = state.transcript;
  if (pending || !shown) return state;
  const { session, steps, earlier, later } = shown.page;
  const view = getTranscriptView(state);
  const margin = state.reader ? state.size.rows : 3;
  const runsOut = (direction: 1 | -1) => {
    const edge = view?.positions.at(direction > 0 ? -1 : 0);
    return !view || !edge || walkLines(view.scrollable, edge, direction, margin).length < margin;
  };
  const wanted = [
    later > 0 && runsOut(1) ? steps.at(-1)?.number : undefined,
    earlier > 0 && runsOut(-1) ? steps[0]?.number : undefined,
    anchor === "end" && request?.around !== "match" ? ("end" as const) : undefined,
  ].find((around) => around !== undefined);
  return wanted === undefined || wanted === request?.around ? state : requestPage(state, session.key, wanted, null);
}

export function followSession(state: BrowserState): BrowserState {
  const row = getCurrentRow(state);
  const { subject, shown } = state.transcript;
  if (!row || !(state.reader || getLayout(state).preview)) {
    return subject ? { ...state, transcript: NO_TRANSCRIPT } : state;
  }
  const { key } = row.session;
  const query = (state.reader?.find ?? state.listing?.request.query ?? "").trim();
  const exact = typeof state.reader?.find === "string" || state.listing?.request.exact === true;
  if (subject?.key !== key || subject.query !== query || subject.exact !== exact) {
    const fresh = { subject: { key, query, exact }, matches: null, seeking: false, toggled: NO_TRANSCRIPT.toggled };
    return requestPage(updateTranscript(state, fresh), key, query === "" ? "end" : "match", "focus");
  }
  const stale = shown && shown.row !== row && shown.row.session.key === key;
  return readAhead(stale ? updateTranscript(state, { shown: { ...shown, row } }) : state);
}
