import { isInProgress } from "../../insights/state.ts";
import type { Style } from "../../model/line.ts";
import type { ListRow } from "../protocol.ts";
import { THEME } from "../widgets/theme.ts";

export type RowMark = Readonly<{ sign: string; style: Style; meaning: string; applies(row: ListRow): boolean }>;

/** Replaces any other sign on a row that the user has checked. */
export const CHECKED = { sign: "+", style: THEME.marked, meaning: "marked for an action" } as const;

/** The row of a thread has one of these, unless a mark applies. */
export const FOLD_SIGNS = { folded: "▸", open: "▾" } as const;

/** In order of priority. Each is one cell wide and needs no colour to be told apart. */
export const MARKS: readonly RowMark[] = [
  { sign: "*", style: THEME.working, meaning: "working", applies: (row) => row.state === "working" },
  {
    sign: "?",
    style: THEME.waiting,
    meaning: "waiting for you",
    applies: (row) => row.state === "input" || row.state === "approval",
  },
  {
    sign: "!",
    style: THEME.stopped,
    meaning: "stopped with work left",
    applies: (row) => row.state === "stopped",
  },
  {
    sign: "•",
    style: THEME.live,
    meaning: "open in its agent",
    applies: ({ live, state }) => live !== null && !isInProgress(state),
  },
  { sign: "x", style: THEME.muted, meaning: "folder gone", applies: (row) => row.folderGone },
  { sign: "~", style: THEME.backup, meaning: "only ah's copy is left", applies: (row) => row.session.kept },
  { sign: "^", style: THEME.pinned, meaning: "pinned", applies: (row) => row.session.pinned === true },
];

export function listRowMarks(row: ListRow): RowMark[] {
  return MARKS.filter((mark) => mark.applies(row));
}
