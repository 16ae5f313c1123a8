/** Requests and receives the list's rows, and tracks whether they are final. */
import { type Listing, type ListRequest, ROWS_AT_A_TIME, type Status } from "../protocol.ts";
import type { State } from "../state.ts";
import { type Editor, editorOf } from "../widgets/editor.ts";
import { clamp } from "../widgets/window.ts";
import { completionOf } from "./completion.ts";

export function sameSearch(a: ListRequest, b: ListRequest): boolean {
  return (
    a.query === b.query && a.scope === b.scope && a.sort === b.sort && a.exact === b.exact && a.showAll === b.showAll
  );
}

/** The listing, if it answers what is asked now. */
export function currentListing({ listing, request }: State): Listing | null {
  return listing?.request.revision === request.revision && sameSearch(listing.request, request) ? listing : null;
}

export function isIndexed({ status }: State): boolean {
  return status?.scanned === true && status.indexing === null;
}

/** Whether the search has finished, so that an empty list really means no matches. */
function isComplete(state: State): boolean {
  return state.failure !== null || (isIndexed(state) && currentListing(state)?.done === true);
}

/** The selected row is the one that the user means, or there will be none. */
export function isSettled(state: State): boolean {
  const listing = currentListing(state);
  if (state.reader || isComplete(state)) return true;
  return listing !== null && listing.rows.length > 0 && (listing.settled || state.selection.key !== null);
}

/** As `isSettled`, without waiting for sessions that are still to be indexed. */
export function isAnswered(state: State): boolean {
  return isSettled(state) || currentListing(state)?.done === true;
}

export function totalRows({ counts }: Listing): number {
  return counts.here + counts.elsewhere;
}

function queryOf(state: State): string {
  const completion = completionOf(state);
  return completion?.needsWhole ? completion.query : state.editor.text;
}

function askAgain(state: State): State {
  const request = { ...state.request, query: queryOf(state), limit: ROWS_AT_A_TIME, reach: null };
  return { ...state, request, selection: { index: 0, top: 0, key: null } };
}

export function withEditor(state: State, editor: Editor): State {
  return editor.text === state.editor.text ? { ...state, editor } : askAgain({ ...state, editor });
}

/** The values that complete a filter may come after it was half typed. */
export function withStatus(state: State, status: Status): State {
  const next = { ...state, status };
  return status.values === state.status?.values || queryOf(next) === queryOf(state) ? next : askAgain(next);
}

export function withQuery(state: State, query: string): State {
  return withEditor(state, editorOf(query, state.editor.killed));
}

export function withRequest(state: State, change: Partial<ListRequest>): State {
  return { ...state, request: { ...state.request, ...change } };
}

/** A search that has only begun would empty or shorten the list for a moment. */
function wouldBlink(old: Listing, next: Listing): boolean {
  if (next.done) return false;
  return next.rows.length < (sameSearch(old.request, next.request) ? old.rows.length : 1);
}

export function receiveListing(state: State, listing: Listing): State {
  const outdated = currentListing(state) !== null && !sameSearch(listing.request, state.request);
  if (outdated || (state.listing && wouldBlink(state.listing, listing))) return state;
  const { selection, reader } = state;
  const continues = state.listing !== null && sameSearch(state.listing.request, listing.request);
  const resting = continues && (selection.resting || (isComplete(state) && state.listing?.rows.length !== 0));
  const key = selection.key ?? (resting ? state.listing?.rows[selection.index]?.session.key : null) ?? null;
  const found = listing.rows.findIndex((row) => row.session.key === key);
  const nearest = key === null ? 0 : clamp(selection.index, 0, listing.rows.length - 1);
  const index = found < 0 ? nearest : found;
  // Rows that arrive above a scrolled list leave the selected one where it is on screen.
  const top = selection.top === 0 ? 0 : Math.max(0, selection.top + index - selection.index);
  // If the selected session has left the list, the selection moves to the row that replaced it.
  const final = continues && !state.busy && isComplete({ ...state, listing });
  const chosen = (final && selection.key && listing.rows[index]?.session.key) || selection.key;
  const read = reader && listing.rows.find((row) => row.session.key === reader.row.session.key);
  return {
    ...state,
    listing,
    selection: { key: chosen, index, top, resting },
    reader: read ? { ...reader, row: read } : reader,
  };
}

export function complete(state: State): State {
  const completion = completionOf(state);
  return completion ? withQuery(state, completion.query) : state;
}
