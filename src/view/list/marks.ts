import { isInProgress } from "../../insights/state.ts";
import type { Style } from "../../model/line.ts";
import type { ListRow } from "../protocol.ts";

export type RowMark = Readonly<{ sign: string; style: Style; meaning: string; applies(row: ListRow): boolean }>;

/** In order of priority. Each is one cell wide and needs no colour to be told apart. */
export const MARKS: readonly RowMark[] = [
  { sign: "*", style: { color: "green", bold: true }, meaning: "working", applies: (row) => row.state === "working" },
  {
    sign: "?",
    style: { color: "yellow", bold: true },
    meaning: "waiting for you",
    applies: (row) => row.state === "input" || row.state === "approval",
  },
  {
    sign: "!",
    style: { color: "red", bold: true },
    meaning: "stopped with work left",
    applies: (row) => row.state === "stopped",
  },
  {
    sign: "•",
    style: { color: "green" },
    meaning: "open in its agent",
    applies: ({ live, state }) => live !== null && !isInProgress(state),
  },
  { sign: "x", style: { color: "red" }, meaning: "folder gone", applies: (row) => row.folderGone },
  { sign: "~", style: { color: "magenta" }, meaning: "only ah's copy is left", applies: (row) => row.session.kept },
  { sign: "^", style: { color: "cyan", bold: true }, meaning: "pinned", applies: (row) => row.session.pinned === true },
];

export function listRowMarks(row: ListRow): RowMark[] {
  return MARKS.filter((mark) => mark.applies(row));
}
