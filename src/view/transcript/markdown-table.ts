import type { Token, Tokens } from "marked";
import { getLineText, type Line, measureLine, type Style, toSpan } from "../../model/line.ts";
import { DIM } from "../widgets/theme.ts";
import { distributeWidths } from "../widgets/window.ts";
import { expandTabs, flowText, splitLines, type TextArea } from "./layout.ts";
import { renderInline } from "./markdown-inline.ts";
import { tagWhole } from "./row-source.ts";

type Row = readonly Line[];
type Align = Tokens.Table["align"][number];

const DIVIDER = toSpan(" │ ", DIM);
/** A column that has to wrap is not made narrower than this. */
const NARROWEST = 10;

function alignCell(line: Line, width: number, align: Align | undefined): Line {
  const room = width - measureLine(line);
  const before = align === "right" ? room : align === "center" ? room >> 1 : 0;
  return [toSpan(" ".repeat(before)), ...line, toSpan(" ".repeat(room - before))];
}

function renderGridRow(row: Row, widths: readonly number[], align: readonly Align[], area: TextArea): Line[] {
  const cells = widths.map((width, column) => flowText(row[column] ?? [], { ...area, width }));
  const height = cells.reduce((most, cell) => Math.max(most, cell.length), 0);
  const lines = Array.from({ length: height }, (_, y) =>
    widths.flatMap((width, column) => [
      ...(column > 0 ? [DIVIDER] : []),
      ...alignCell(cells[column]?.[y] ?? [], width, align[column]),
    ]),
  );
  const texts = row.map((cell) => getLineText(cell).replaceAll("\n", "<br>").replaceAll("|", "\\|"));
  return tagWhole(lines, `| ${texts.join(" | ")} |`);
}

/** Each row as a list of "heading: value". */
function renderAsRecords(header: Row, rows: readonly Row[], area: TextArea): Line[] {
  if (rows.length === 0) return header.flatMap((cell) => flowText(cell, area));
  return rows.flatMap((row, index) => [
    ...(index > 0 ? [[]] : []),
    ...row.flatMap((cell, column) => flowText([...(header[column] ?? []), toSpan(": ", DIM), ...cell], area)),
  ]);
}

/** `<br>` is the only way to break a line in a cell. */
function renderCell(cell: Tokens.TableCell, style?: Style): Line {
  const isBreak = (token: Token) => token.type === "html" && /^<br ?\/?>$/i.test(token.raw);
  const tokens = cell.tokens.map((token) => (isBreak(token) ? { type: "br", raw: token.raw } : token));
  return expandTabs(renderInline(tokens, style));
}

function measureCell(cell: Line): number {
  return Math.max(...splitLines(cell).map(measureLine));
}

export function renderMarkdownTable(table: Tokens.Table, area: TextArea): Line[] {
  const header = table.header.map((cell) => renderCell(cell, { bold: true }));
  const rows = table.rows.map((row) => row.map((cell) => renderCell(cell)));
  const wanted = header.map((cell, column) =>
    rows.reduce((most, row) => Math.max(most, measureCell(row[column] ?? [])), Math.max(1, measureCell(cell))),
  );
  const room = area.width - DIVIDER.text.length * (header.length - 1);
  const widths = distributeWidths(wanted, room);
  const tooNarrow = widths.some((width, column) => width < Math.min(NARROWEST, wanted[column] ?? 0));
  if (tooNarrow || room < widths.length) return renderAsRecords(header, rows, area);

  const across = [toSpan(widths.map((width) => "─".repeat(width)).join("─┼─"), DIM)];
  const body = rows.map((row) => renderGridRow(row, widths, table.align, area));
  const wraps = body.some((lines) => lines.length > 1);
  return [
    ...renderGridRow(header, widths, table.align, area),
    ...tagWhole(body.length > 0 ? [across] : [], `|${" --- |".repeat(header.length)}`),
    ...body.flatMap((lines, index) => (wraps && index > 0 ? [...tagWhole([across], null), ...lines] : lines)),
  ];
}
