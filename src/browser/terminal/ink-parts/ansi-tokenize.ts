// Replaces the three functions of @alcalzone/ansi-tokenize that Ink calls for every line of every frame.
import { getPrerenderedWidth, unmarkPrerendered } from "../../../view/prerendered.ts";
import { joinCells, parseCells, type StyledCell } from "../cells.ts";

export const tokenize = (line: string): StyledCell[] =>
  getPrerenderedWidth(line) ? [{ value: line, styles: [] }] : parseCells(line);
export const styledCharsFromTokens = (cells: StyledCell[]) => cells;

export function styledCharsToString(cells: readonly StyledCell[]): string {
  const shown: StyledCell[] = [];
  for (const cell of cells) {
    if (cell.value !== "")
      shown.push(cell.value.length > 2 ? { value: unmarkPrerendered(cell.value), styles: cell.styles } : cell);
  }
  return joinCells(shown);
}
