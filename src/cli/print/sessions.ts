/** Sessions in the manner of `git log`. */
import type { Row, Rows } from "../../command/result.ts";
import { type Line, toSpan } from "../../model/line.ts";
import { sanitizeLine } from "../../model/safe-text.ts";
import { toCellText } from "./cells.ts";
import { DIM, type Display, paintOutputLine, type RowPrinter, renderMarkedLine } from "./style.ts";

const PLACED = ["id", "agent", "project", "cwd", "created_at", "modified_at", "title", "matched"];

export function layOutSessions({ columns }: Rows, display: Display): RowPrinter {
  const extras = columns.filter((name) => !PLACED.includes(name));
  const toLabel = (name: string) => `${name.charAt(0).toUpperCase()}${name.slice(1)}:`;
  const width = Math.max(9, ...extras.map((name) => name.length + 2));
  let first = true;
  const renderRow = (row: Row): Line[] => {
    const readCell = (name: string) => sanitizeLine(toCellText(row[name]));
    const renderFact = (name: string, value = readCell(name)): Line[] =>
      value ? [[toSpan(`${toLabel(name).padEnd(width)} ${value}`)]] : [];
    const matched = readCell("matched");
    return [
      [
        toSpan(`session ${readCell("id")}`, { color: "yellow" }),
        ...(row.remote ? [toSpan(` remote:${readCell("remote")}`, { color: "magenta" })] : []),
        ...(row.running ? [toSpan(" (running)", { color: "green", bold: true })] : []),
      ],
      ...["agent", "project", "cwd"].flatMap((name) => renderFact(name)),
      ...renderFact("date", `${readCell("created_at")} - ${readCell("modified_at")}`),
      ...extras.flatMap((name) => renderFact(name)),
      [],
      [toSpan(`    ${readCell("title")}`)],
      ...(matched ? [[toSpan("    > ", DIM), ...renderMarkedLine(matched, display.highlight?.(matched) ?? [])]] : []),
    ];
  };
  return {
    row(row) {
      const lines = first ? renderRow(row) : [[], ...renderRow(row)];
      first = false;
      return lines.map((line) => paintOutputLine(line, display)).join("");
    },
  };
}
