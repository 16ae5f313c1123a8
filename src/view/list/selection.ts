import { ROWS_AT_A_TIME } from "../protocol.ts";
import type { State } from "../state.ts";
import type { Direction } from "../widgets/bindings.ts";
import { clamp, keepInView } from "../widgets/window.ts";
import { listShape, rowsByLine } from "./groups.ts";
import { currentListing, withRequest } from "./listing.ts";

/** Selects a row or, where there are none, a suggested query. */
export function select(state: State, wanted: number): State {
  const { rows = [], suggestions = [] } = state.listing ?? {};
  const index = clamp(wanted, 0, (rows.length || suggestions.length) - 1);
  return { ...state, selection: { ...state.selection, index, key: rows[index]?.session.key ?? null } };
}

export function moveSelection(state: State, by: number): State {
  return select(state, state.selection.index + by);
}

/** Whether the row to move to has come, or never will. */
export function canMove(state: State, direction: Direction): boolean {
  const listing = currentListing(state);
  if (!listing) return state.failure !== null;
  if (state.selection.index + direction < listing.rows.length) return true;
  return listing.done && listing.request.limit >= state.request.limit;
}

export function pageList(state: State, direction: Direction): State {
  const by = direction * Math.max(1, new Set(rowsByLine(state)).size - 1);
  const { selection } = moveSelection(state, by);
  return { ...state, selection: { ...selection, top: Math.max(0, selection.top + by) } };
}

/** Scrolls to the selection, and asks for more rows as it nears the last. */
export function followSelection(state: State): State {
  const { selection, request } = state;
  const top = keepInView(selection.top, selection.index, listShape(state));
  const scrolled = top === selection.top ? state : { ...state, selection: { ...selection, top } };
  const loaded = currentListing(state)?.rows.length ?? 0;
  const nearEnd = loaded >= request.limit && selection.index + state.size.rows >= loaded;
  return nearEnd ? withRequest(scrolled, { limit: loaded + Math.max(ROWS_AT_A_TIME, loaded >> 1) }) : scrolled;
}
