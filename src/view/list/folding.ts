/** The engine sends a thread as one row that holds its members. Unfolding makes rows of them, with no request. */

import type { Listing, ListRow } from "../protocol.ts";
import type { BrowserState } from "../state.ts";
import type { Direction } from "../widgets/bindings.ts";

/** Deeper members are drawn no further to the right. */
const MAX_LEVELS = 4;

const getThreadKey = ({ session, thread }: ListRow) => `${session.remote ?? ""}\n${thread?.id}`;

export const listWithMembers = (row: ListRow): ListRow[] => [row, ...(row.thread?.members ?? [])];

/** A query for one thread shows it unfolded. */
function isUnfolded({ unfolded }: BrowserState, { request }: Listing, head: ListRow): boolean {
  return unfolded.get(getThreadKey(head)) ?? /(^|\s)thread:/.test(request.query);
}

/** Returns the listing with a row for each member of the unfolded threads. */
export function applyFolds(state: BrowserState, listing: Listing): Listing {
  const rows = listing.rows.flatMap((row) => {
    if (row.threadPlace) return [];
    return row.thread && isUnfolded(state, listing, row) ? listWithMembers(row) : row;
  });
  return { ...listing, rows };
}

function recordFold(state: BrowserState, head: ListRow, open: boolean): BrowserState {
  return { ...state, unfolded: new Map(state.unfolded).set(getThreadKey(head), open) };
}

/** Unfolds the thread that holds this session, so that the selection can stay on it. */
export function revealSession(state: BrowserState, listing: Listing, key: string | null): BrowserState {
  const head = listing.rows.find(({ thread }) => thread?.members.some(({ session }) => session.key === key));
  return head && !isUnfolded(state, listing, head) ? recordFold(state, head, true) : state;
}

/** The index of the row that a member stands below. Any other row is its own head. */
export function findHeadIndex(rows: readonly ListRow[], index: number): number {
  let head = index;
  while (rows[head]?.threadPlace) head -= 1;
  return head;
}

/** The thread that the selected row heads or belongs to. */
export function findSelectedThread({ listing, selection }: BrowserState) {
  const rows = listing?.rows ?? [];
  const index = findHeadIndex(rows, selection.index);
  const head = rows[index];
  return head?.thread ? { head, index, isOpen: rows[index + 1]?.threadPlace !== undefined } : null;
}

export function toggleThread(state: BrowserState): BrowserState {
  const found = findSelectedThread(state);
  if (!found || !state.listing) return state;
  const { head, index, isOpen } = found;
  const next = recordFold(state, head, !isOpen);
  const selection = { ...state.selection, index, key: head.session.key };
  return { ...next, selection, listing: applyFolds(next, state.listing) };
}

/**
 * Right unfolds and Left folds when the cursor can go no further that way in the search box. On a member's row, Left
 * also folds from the end of the box, where the cursor still is after Right.
 */
export function foldsByArrow(state: BrowserState, direction: Direction): boolean {
  const { editor, selection } = state;
  const found = findSelectedThread(state);
  if (!found || found.isOpen === (direction === 1)) return false;
  if (direction === 1) return editor.caret === editor.text.length;
  return editor.caret === 0 || (editor.caret === editor.text.length && selection.index !== found.index);
}

/** The lines of the tree before a member's title, such as `│ └ `. */
export function drawBranches(rows: readonly ListRow[], index: number): string {
  const depth = rows[index]?.threadPlace?.depth ?? -1;
  const continues = (level: number) => {
    let next = index + 1;
    while ((rows[next]?.threadPlace?.depth ?? -1) > level) next += 1;
    return rows[next]?.threadPlace?.depth === level;
  };
  const levels = Array.from({ length: depth + 1 }, (_, level) =>
    (level < depth ? "│ " : "├└").charAt(continues(level) ? 0 : 1),
  );
  return levels
    .slice(-MAX_LEVELS)
    .map((sign) => `${sign} `)
    .join("");
}
