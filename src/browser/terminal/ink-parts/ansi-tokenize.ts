// Stands in for the three functions of @alcalzone/ansi-tokenize that Ink chains for every line of every frame.
import { type Cell, cellsOf, lineOf } from "../cells.ts";

export const tokenize = cellsOf;
export const styledCharsFromTokens = (cells: Cell[]) => cells;
export const styledCharsToString = lineOf;
