/** Requests and receives the list's rows, and tracks whether they are final. */
import { type EngineStatus, type Listing, type ListRequest, ROWS_PER_BATCH } from "../protocol.ts";
import type { BrowserState } from "../state.ts";
import { createEditor, type Editor } from "../widgets/editor.ts";
import { clamp } from "../widgets/window.ts";
import { getCompletion } from "./completion.ts";
import { applyFolds, revealSession } from "./folding.ts";

export function isSameSearch(a: ListRequest, b: ListRequest): boolean {
  return (
    a.query === b.query &&
    a.scope === b.scope &&
    a.sort === b.sort &&
    a.exact === b.exact &&
    a.showAll === b.showAll &&
    a.byProject === b.byProject
  );
}

/** The listing, if it answers what is asked now. */
export function getCurrentListing({ listing, request }: BrowserState): Listing | null {
  return listing?.request.revision === request.revision && isSameSearch(listing.request, request) ? listing : null;
}

export function isIndexed({ status }: BrowserState): boolean {
  return status?.scanned === true && status.indexing === null;
}

/** Whether the search has finished, so that an empty list really means no matches. */
function isComplete(state: BrowserState): boolean {
  return state.failure !== null || (isIndexed(state) && getCurrentListing(state)?.done === true);
}

/** The selected row is the one that the user means, or there will be none. */
export function isSettled(state: BrowserState): boolean {
  const listing = getCurrentListing(state);
  if (state.reader || isComplete(state)) return true;
  return listing !== null && listing.rows.length > 0 && (listing.settled || state.selection.key !== null);
}

/** As `isSettled`, without waiting for sessions that are still to be indexed. */
export function isAnswered(state: BrowserState): boolean {
  return isSettled(state) || getCurrentListing(state)?.done === true;
}

export function countRows({ counts }: Listing): number {
  return counts.here + counts.elsewhere;
}

function getEffectiveQuery(state: BrowserState): string {
  const completion = getCompletion(state);
  return completion?.needsWhole ? completion.query : state.editor.text;
}

function restartSearch(state: BrowserState): BrowserState {
  const request = { ...state.request, query: getEffectiveQuery(state), limit: ROWS_PER_BATCH, reach: null };
  return { ...state, request, selection: { index: 0, top: 0, key: null } };
}

export function setEditor(state: BrowserState, editor: Editor): BrowserState {
  return editor.text === state.editor.text ? { ...state, editor } : restartSearch({ ...state, editor });
}

/** The values that complete a filter may come after it was half typed. */
export function setStatus(state: BrowserState, status: EngineStatus): BrowserState {
  const next = { ...state, status };
  const same = status.values === state.status?.values || getEffectiveQuery(next) === getEffectiveQuery(state);
  return same ? next : restartSearch(next);
}

export function setQuery(state: BrowserState, query: string): BrowserState {
  return setEditor(state, createEditor(query, state.editor.killed));
}

export function updateListRequest(state: BrowserState, change: Partial<ListRequest>): BrowserState {
  return { ...state, request: { ...state.request, ...change } };
}

/** A search that has only begun would empty or shorten the list for a moment. */
function wouldFlicker(old: Listing, next: Listing): boolean {
  if (next.done) return false;
  return next.rows.length < (isSameSearch(old.request, next.request) ? old.rows.length : 1);
}

export function receiveListing(state: BrowserState, sent: Listing): BrowserState {
  const outdated = getCurrentListing(state) !== null && !isSameSearch(sent.request, state.request);
  if (outdated || (state.listing && wouldFlicker(state.listing, applyFolds(state, sent)))) return state;
  const { selection, reader } = state;
  const continues = state.listing !== null && isSameSearch(state.listing.request, sent.request);
  const stable = continues && (selection.stable || (isComplete(state) && state.listing?.rows.length !== 0));
  const key = selection.key ?? (stable ? state.listing?.rows[selection.index]?.session.key : null) ?? null;
  const revealed = revealSession(state, sent, key);
  const listing = applyFolds(revealed, sent);
  const found = listing.rows.findIndex((row) => row.session.key === key);
  // A session that is no longer live may drop below the rows that were sent. The selection goes with it.
  const dropped = found < 0 && continues && key !== null && state.listing?.rows[selection.index]?.group === "live";
  if (dropped && listing.request.reach !== key && listing.rows.length < countRows(listing))
    return state.request.reach === key ? state : updateListRequest(state, { reach: key });
  const nearest = key === null ? 0 : clamp(selection.index, 0, listing.rows.length - 1);
  const index = found < 0 ? nearest : found;
  // Rows that arrive above a scrolled list leave the selected one where it is on screen.
  const top = selection.top === 0 ? 0 : Math.max(0, selection.top + index - selection.index);
  // If the selected session has left the list, the selection moves to the row that replaced it.
  const final = continues && !state.busy && isComplete({ ...state, listing });
  const chosen = (final && selection.key && listing.rows[index]?.session.key) || selection.key;
  const read = reader && listing.rows.find((row) => row.session.key === reader.row.session.key);
  const selected = { key: chosen, index, top, stable };
  return { ...revealed, listing, selection: selected, reader: read ? { ...reader, row: read } : reader };
}

/** The selection stays on its session, wherever the new order puts it. */
export function reorderList(state: BrowserState, order: Partial<ListRequest>): BrowserState {
  return updateListRequest(state, { ...order, reach: state.selection.key });
}

export function toggleExact(state: BrowserState): BrowserState {
  return updateListRequest(state, { exact: !state.request.exact });
}
