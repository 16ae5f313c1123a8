// Replaces the three functions of @alcalzone/ansi-tokenize that Ink calls for every line of every frame.
import { sealedWidth, unseal } from "../../../view/prerendered.ts";
import { type Cell, cellsOf, lineOf } from "../cells.ts";

export const tokenize = (line: string): Cell[] => (sealedWidth(line) ? [{ value: line, styles: [] }] : cellsOf(line));
export const styledCharsFromTokens = (cells: Cell[]) => cells;

export function styledCharsToString(cells: readonly Cell[]): string {
  const shown: Cell[] = [];
  for (const cell of cells) {
    if (cell.value !== "")
      shown.push(cell.value.length > 2 ? { value: unseal(cell.value), styles: cell.styles } : cell);
  }
  return lineOf(shown);
}
