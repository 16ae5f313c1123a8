import type { Rows, Value } from "../../command/result.ts";
import { fit, span, truncate } from "../../model/line.ts";
import { safeLine } from "../../model/safe-text.ts";
import { textWidth } from "../../model/width.ts";
import { cellText } from "./cells.ts";
import { type Display, type Layout, painted } from "./style.ts";

const GAP = "  ";
const NARROWEST = 16;
/** People copy these, so they are never cut to fit. */
const WHOLE = ["id", "parent_id", "path", "cwd", "resume_cmd", "position"];

function cellOf(value: Value | undefined): string {
  const words = Array.isArray(value) && value.every((item) => typeof item === "string");
  return safeLine(words ? value.join(", ") : cellText(value));
}

/** Narrows the widest columns until the table fits, or until that would leave too little of them. */
function fitted(widths: readonly number[], names: readonly string[], room: number): number[] {
  const capped = (cap: number) =>
    widths.map((width, i) => (WHOLE.includes(names[i] ?? "") ? width : Math.min(width, cap)));
  const total = (cap: number) => capped(cap).reduce((sum, width) => sum + width + GAP.length, -GAP.length);
  let cap = room;
  while (cap > NARROWEST && total(cap) > room) cap -= 1;
  return capped(cap);
}

export function table({ columns, uncut }: Rows, display: Display): Layout {
  const rows = [columns.map((name) => name.toUpperCase())];
  const numeric = new Set<number>();
  return {
    row(row) {
      rows.push(columns.map((name) => cellOf(row[name])));
      for (const [i, name] of columns.entries()) if (typeof row[name] === "number") numeric.add(i);
      return "";
    },
    end() {
      const natural = columns.map((_, i) =>
        rows.reduce((widest, cells) => Math.max(widest, textWidth(cells[i] ?? "")), 0),
      );
      const widths = uncut || display.columns === null ? natural : fitted(natural, columns, display.columns);
      const lineOf = (cells: readonly string[], at: number) =>
        cells.flatMap((text, i) => {
          const width = widths[i] ?? 0;
          const lead = (i > 0 ? GAP : "") + (numeric.has(i) ? " ".repeat(Math.max(0, width - textWidth(text))) : "");
          const shape = numeric.has(i) || cells.slice(i + 1).every((later) => later === "") ? truncate : fit;
          const last = cells.slice(i).every((later) => later === "");
          return last ? [] : [span(lead), ...shape([span(text, at === 0 ? { bold: true } : undefined)], width)];
        });
      return rows.length === 1 ? "" : rows.map((cells, at) => painted(lineOf(cells, at), display)).join("");
    },
  };
}
