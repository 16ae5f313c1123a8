import { ROWS_PER_BATCH } from "../protocol.ts";
import type { BrowserState } from "../state.ts";
import type { Direction } from "../widgets/bindings.ts";
import { clamp, keepInView } from "../widgets/window.ts";
import { getListShape, mapLinesToRows } from "./groups.ts";
import { getCurrentListing, updateListRequest } from "./listing.ts";

/** Selects a row or, where there are none, a suggested query. */
export function selectRow(state: BrowserState, wanted: number): BrowserState {
  const { rows = [], suggestions = [] } = state.listing ?? {};
  const index = clamp(wanted, 0, (rows.length || suggestions.length) - 1);
  return { ...state, selection: { ...state.selection, index, key: rows[index]?.session.key ?? null } };
}

export function moveSelection(state: BrowserState, by: number): BrowserState {
  return selectRow(state, state.selection.index + by);
}

/** Whether the row to move to has come, or never will. */
export function canMove(state: BrowserState, direction: Direction): boolean {
  const listing = getCurrentListing(state);
  if (!listing) return state.failure !== null;
  if (state.selection.index + direction < listing.rows.length) return true;
  return listing.done && listing.request.limit >= state.request.limit;
}

export function pageList(state: BrowserState, direction: Direction): BrowserState {
  const by = direction * Math.max(1, new Set(mapLinesToRows(state)).size - 1);
  const { selection } = moveSelection(state, by);
  return { ...state, selection: { ...selection, top: Math.max(0, selection.top + by) } };
}

/** Scrolls to the selection, and asks for more rows as it nears the last. */
export function followSelection(state: BrowserState): BrowserState {
  const { selection, request } = state;
  const top = keepInView(selection.top, selection.index, getListShape(state));
  const scrolled = top === selection.top ? state : { ...state, selection: { ...selection, top } };
  const loaded = getCurrentListing(state)?.rows.length ?? 0;
  const nearEnd = loaded >= request.limit && selection.index + state.size.rows >= loaded;
  return nearEnd ? updateListRequest(scrolled, { limit: loaded + Math.max(ROWS_PER_BATCH, loaded >> 1) }) : scrolled;
}
