/** The rows that the user has chosen for an action. The screen calls them marked; in the code, marks are the vault's. */
import { formatNumber } from "../../model/amounts.ts";
import { type Line, toSpan } from "../../model/line.ts";
import { NOT_WHILE_PICKING } from "../launching.ts";
import { type ListRow, ROWS_PER_BATCH } from "../protocol.ts";
import { type BrowserState, getCurrentRow, showMessage } from "../state.ts";
import { DIM, THEME } from "../widgets/theme.ts";
import { findSelectedThread, listWithMembers } from "./folding.ts";
import { mapLinesToRows } from "./groups.ts";
import { countRows, getCurrentListing, updateListRequest } from "./listing.ts";
import { moveSelection } from "./selection.ts";

/** While a request has this limit, its answer is awaited in order to check every row. */
const ALL_ROWS = Number.MAX_SAFE_INTEGER;

function checkRows(state: BrowserState, rows: readonly ListRow[]): BrowserState {
  return { ...state, checked: new Map([...state.checked, ...rows.map((row) => [row.session.key, row] as const)]) };
}

export function uncheckRows(state: BrowserState, rows: readonly ListRow[]): BrowserState {
  const checked = new Map(state.checked);
  for (const { session } of rows) checked.delete(session.key);
  return { ...state, checked };
}

export function uncheckAll(state: BrowserState): BrowserState {
  return showMessage({ ...state, checked: new Map() }, "Cleared the marks", "done");
}

export function toggleChecked(state: BrowserState): BrowserState {
  const row = getCurrentRow(state);
  if (state.picking) return showMessage(state, NOT_WHILE_PICKING);
  if (!row) return state;
  if (!state.checked.has(row.session.key)) return moveSelection(checkRows(state, [row]), 1);
  // A folded thread that looks unmarked must not leave marked members out of sight.
  return moveSelection(uncheckRows(state, findSelectedThread(state)?.isOpen ? [row] : listWithMembers(row)), 1);
}

/** Whether rows are checked, and the list has none left to check. */
export function isAllChecked({ checked, listing }: BrowserState): boolean {
  if (checked.size === 0 || !listing) return checked.size > 0;
  const isWhole = listing.rows.length < listing.request.limit || checked.size >= countRows(listing);
  return isWhole && listing.rows.flatMap(listWithMembers).every(({ session }) => checked.has(session.key));
}

export function explainNoChecking(state: BrowserState): string | null {
  if (state.picking) return NOT_WHILE_PICKING;
  if (state.reader) return "Rows are marked in the list. Go back to it first.";
  return state.checked.size > 0 || state.listing?.rows.length ? null : "No session is listed.";
}

export function toggleAllChecked(state: BrowserState): BrowserState {
  return isAllChecked(state)
    ? uncheckAll(state)
    : showMessage(updateListRequest(state, { limit: ALL_ROWS }), "Marking…");
}

export function isCheckingAll({ request, failure }: BrowserState): boolean {
  return request.limit === ALL_ROWS && failure === null;
}

export function stopCheckingAll(state: BrowserState): BrowserState {
  return updateListRequest({ ...state, message: null }, { limit: state.selection.index + ROWS_PER_BATCH });
}

/** Takes the checked rows anew from a listing that has just arrived, so that actions see their present state. */
export function updateChecked(state: BrowserState): BrowserState {
  const listing = getCurrentListing(state);
  if (listing?.done && listing.request.limit === ALL_ROWS && isCheckingAll(state)) {
    const next = stopCheckingAll(checkRows(state, listing.rows.flatMap(listWithMembers)));
    return state.status?.indexing ? showMessage(next, "Marked those read so far. Older ones are still to come") : next;
  }
  if (!listing || state.checked.size === 0) return state;
  const isChecked = ({ session }: ListRow) => state.checked.has(session.key);
  return checkRows(state, listing.rows.flatMap(listWithMembers).filter(isChecked));
}

/** The reader's actions apply to the session that it shows. */
export function countTargets({ reader, checked }: BrowserState): number {
  return reader ? 0 : checked.size;
}

/** `3 marked (2 not shown)`, or nothing. */
export function renderCheckedCount(state: BrowserState): Line {
  const { checked, listing, size } = state;
  if (countTargets(state) === 0) return [];
  const isChecked = (index: number) => checked.has(listing?.rows[index]?.session.key ?? "");
  const unseen = size.columns < 60 ? 0 : checked.size - new Set(mapLinesToRows(state).filter(isChecked)).size;
  const count = toSpan(`${formatNumber(checked.size)} marked`, THEME.marked);
  return unseen > 0 ? [count, toSpan(` (${formatNumber(unseen)} not shown)`, DIM)] : [count];
}
