import type { Rows, Value } from "../../command/result.ts";
import { fit, toSpan, truncate } from "../../model/line.ts";
import { sanitizeLine } from "../../model/safe-text.ts";
import { measureText } from "../../model/width.ts";
import { toCellText } from "./cells.ts";
import { type Display, paintLines, type RowPrinter } from "./style.ts";

const GAP = "  ";
const NARROWEST = 16;
/** People copy these, so they are never cut to fit. */
const WHOLE = ["id", "parent_id", "path", "cwd", "resume_cmd", "position"];

function formatCell(value: Value | undefined): string {
  const words = Array.isArray(value) && value.every((item) => typeof item === "string");
  return sanitizeLine(words ? value.join(", ") : toCellText(value));
}

/** Narrows the widest columns until the table fits, or until that would leave too little of them. */
function fitWidths(widths: readonly number[], names: readonly string[], room: number): number[] {
  const capWidths = (cap: number) =>
    widths.map((width, i) => (WHOLE.includes(names[i] ?? "") ? width : Math.min(width, cap)));
  const sumWidths = (cap: number) => capWidths(cap).reduce((sum, width) => sum + width + GAP.length, -GAP.length);
  let cap = room;
  while (cap > NARROWEST && sumWidths(cap) > room) cap -= 1;
  return capWidths(cap);
}

export function layOutTable({ columns, uncut }: Rows, display: Display): RowPrinter {
  const rows = [columns.map((name) => name.toUpperCase())];
  const numeric = new Set<number>();
  return {
    row(row) {
      rows.push(columns.map((name) => formatCell(row[name])));
      for (const [i, name] of columns.entries()) if (typeof row[name] === "number") numeric.add(i);
      return "";
    },
    end() {
      const natural = columns.map((_, i) =>
        rows.reduce((widest, cells) => Math.max(widest, measureText(cells[i] ?? "")), 0),
      );
      const widths = uncut || display.columns === null ? natural : fitWidths(natural, columns, display.columns);
      const renderLine = (cells: readonly string[], at: number) =>
        cells.flatMap((text, i) => {
          const width = widths[i] ?? 0;
          const lead = (i > 0 ? GAP : "") + (numeric.has(i) ? " ".repeat(Math.max(0, width - measureText(text))) : "");
          const shape = numeric.has(i) || cells.slice(i + 1).every((later) => later === "") ? truncate : fit;
          const last = cells.slice(i).every((later) => later === "");
          return last ? [] : [toSpan(lead), ...shape([toSpan(text, at === 0 ? { bold: true } : undefined)], width)];
        });
      return rows.length === 1 ? "" : paintLines(rows.map(renderLine), display);
    },
  };
}
