/** Sessions in the manner of `git log`. */
import type { Row, Rows } from "../../command/result.ts";
import { type Line, toDim, toSpan } from "../../model/line.ts";
import { toCellLine } from "./cells.ts";
import { type Display, paintLines, type RowPrinter, renderMarkedLine } from "./style.ts";

const PLACED = ["id", "agent", "project", "cwd", "created_at", "modified_at", "title", "matched"];

export function layOutSessions({ columns }: Rows, display: Display): RowPrinter {
  const extras = columns.filter((name) => !PLACED.includes(name));
  const toLabel = (name: string) => `${name.charAt(0).toUpperCase()}${name.slice(1)}:`;
  const width = Math.max(9, ...extras.map((name) => name.length + 2));
  let first = true;
  const renderRow = (row: Row): Line[] => {
    const renderFact = (name: string, value = toCellLine(row[name])): Line[] =>
      value ? [[toSpan(`${toLabel(name).padEnd(width)} ${value}`)]] : [];
    const matched = toCellLine(row.matched);
    return [
      [
        toSpan(`session ${toCellLine(row.id)}`, { color: "yellow" }),
        ...(row.remote ? [toSpan(` remote:${toCellLine(row.remote)}`, { color: "magenta" })] : []),
        ...(row.running ? [toSpan(" (running)", { color: "green", bold: true })] : []),
      ],
      ...["agent", "project", "cwd"].flatMap((name) => renderFact(name)),
      ...renderFact("date", `${toCellLine(row.created_at)} - ${toCellLine(row.modified_at)}`),
      ...extras.flatMap((name) => renderFact(name)),
      [],
      [toSpan(`    ${toCellLine(row.title)}`)],
      ...(matched ? [[toDim("    > "), ...renderMarkedLine(matched, display.highlight?.(matched) ?? [])]] : []),
    ];
  };
  return {
    row(row) {
      const lines = first ? renderRow(row) : [[], ...renderRow(row)];
      first = false;
      return paintLines(lines, display);
    },
  };
}
