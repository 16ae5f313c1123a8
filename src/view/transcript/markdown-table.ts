import type { Token, Tokens } from "marked";
import { type Line, lineWidth, type Style, span } from "../../model/line.ts";
import { type Area, DIM, expandTabs, flow, splitLines } from "./layout.ts";
import { inlineSpans } from "./markdown-inline.ts";

type Row = readonly Line[];
type Align = Tokens.Table["align"][number];

const DIVIDER = span(" │ ", DIM);
/** A column that has to wrap is not made narrower than this. */
const NARROWEST = 10;

/** Narrow columns keep their width and the wide ones share what is left. Null if that is too little. */
function columnWidths(wanted: readonly number[], room: number): number[] | null {
  let left = room;
  for (const [index, width] of wanted.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (wanted.length - index));
    if (width > share) return share < NARROWEST ? null : wanted.map((each) => Math.min(each, share));
    left -= width;
  }
  return [...wanted];
}

function aligned(line: Line, width: number, align: Align | undefined): Line {
  const room = width - lineWidth(line);
  const before = align === "right" ? room : align === "center" ? room >> 1 : 0;
  return [span(" ".repeat(before)), ...line, span(" ".repeat(room - before))];
}

function gridRow(row: Row, widths: readonly number[], align: readonly Align[], area: Area): Line[] {
  const cells = widths.map((width, column) => flow(row[column] ?? [], { ...area, width }));
  const height = cells.reduce((most, cell) => Math.max(most, cell.length), 0);
  return Array.from({ length: height }, (_, y) =>
    widths.flatMap((width, column) => [
      ...(column > 0 ? [DIVIDER] : []),
      ...aligned(cells[column]?.[y] ?? [], width, align[column]),
    ]),
  );
}

/** Each row as a list of "heading: value". */
function records(header: Row, rows: readonly Row[], area: Area): Line[] {
  if (rows.length === 0) return header.flatMap((cell) => flow(cell, area));
  return rows.flatMap((row, index) => [
    ...(index > 0 ? [[]] : []),
    ...row.flatMap((cell, column) => flow([...(header[column] ?? []), span(": ", DIM), ...cell], area)),
  ]);
}

/** `<br>` is the only way to break a line in a cell. */
function cellText(cell: Tokens.TableCell, style?: Style): Line {
  const isBreak = (token: Token) => token.type === "html" && /^<br ?\/?>$/i.test(token.raw);
  const tokens = cell.tokens.map((token) => (isBreak(token) ? { type: "br", raw: token.raw } : token));
  return expandTabs(inlineSpans(tokens, style));
}

function widest(cell: Line): number {
  return Math.max(...splitLines(cell).map(lineWidth));
}

export function tableLines(table: Tokens.Table, area: Area): Line[] {
  const header = table.header.map((cell) => cellText(cell, { bold: true }));
  const rows = table.rows.map((row) => row.map((cell) => cellText(cell)));
  const wanted = header.map((cell, column) =>
    rows.reduce((most, row) => Math.max(most, widest(row[column] ?? [])), Math.max(1, widest(cell))),
  );
  const widths = columnWidths(wanted, area.width - DIVIDER.text.length * (header.length - 1));
  if (!widths) return records(header, rows, area);

  const across = [span(widths.map((width) => "─".repeat(width)).join("─┼─"), DIM)];
  const body = rows.map((row) => gridRow(row, widths, table.align, area));
  const wraps = body.some((lines) => lines.length > 1);
  return [
    ...gridRow(header, widths, table.align, area),
    ...body.flatMap((lines, index) => (wraps || index === 0 ? [across, ...lines] : lines)),
  ];
}
