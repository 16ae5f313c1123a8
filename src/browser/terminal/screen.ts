import { measureText } from "../../model/width.ts";
import type { Point, Size } from "../../view/input.ts";
import { joinCells, measureCell, parseCells, type StyledCell } from "./cells.ts";

const BEGIN_UPDATE = "\x1b[?2026h\x1b[?25l";
const END_UPDATE = "\x1b[?2026l";
const ERASE_ROW = "\x1b[K";

/** Terminals disagree about the widths of emoji and combining marks. */
const UNCERTAIN_WIDTH = /[\p{Emoji_Presentation}\p{M}\u200d]/u;

const STYLE = /\x1b\[[\d;]*m/g;
const CONTROL = /\p{Cc}/u;

const moveTo = (x: number, y: number) => `\x1b[${y + 1};${x + 1}H`;

/**
 * Cuts a row to `room` columns, and sets the cursor's column after each character of uncertain width. A terminal that
 * measures one differently then still draws the rest of the row in the right place.
 */
function fitRow(row: string, room: number): string {
  const anyUncertain = UNCERTAIN_WIDTH.test(row);
  const text = row.replace(STYLE, "");
  if (!anyUncertain && !CONTROL.test(text) && measureText(text) <= room) return row;
  const cells: StyledCell[] = [];
  let column = 0;
  for (const cell of parseCells(row)) {
    column += measureCell(cell.value);
    if (column > room) break;
    const uncertain = anyUncertain && UNCERTAIN_WIDTH.test(cell.value);
    cells.push(uncertain && column < room ? { ...cell, value: `${cell.value}\x1b[${column + 1}G` } : cell);
  }
  return joinCells(cells);
}

/** Remembers the last frame, and returns the bytes that rewrite only the changed rows. Line wrapping must be off. */
export class Screen {
  #rows: readonly string[] = [];
  #cursor: string | undefined;

  /** The next update writes every row. */
  invalidate(): void {
    this.#rows = [];
    this.#cursor = undefined;
  }

  update(frame: string, cursor: Point | null, size: Size): string {
    const lines = frame.split("\n");
    const rows = Array.from({ length: size.rows }, (_, y) => lines[y] ?? "");
    let changes = "";
    for (const [y, row] of rows.entries()) {
      if (row === this.#rows[y]) continue;
      // Some terminals scroll when the bottom-right cell is written.
      const room = y === size.rows - 1 ? size.columns - 1 : size.columns;
      // The row is erased first, because erasing after a full row would remove its last character.
      changes += moveTo(0, y) + ERASE_ROW + fitRow(row, room);
    }
    const caret = cursor ? `${moveTo(cursor.x, cursor.y)}\x1b[?25h` : "";
    if (changes === "" && caret === this.#cursor) return "";
    this.#rows = rows;
    this.#cursor = caret;
    return BEGIN_UPDATE + changes + caret + END_UPDATE;
  }
}
