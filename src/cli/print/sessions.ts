/** Sessions in the manner of `git log`. */
import type { Row, Rows } from "../../command/result.ts";
import { type Line, span } from "../../model/line.ts";
import { safeLine } from "../../model/safe-text.ts";
import { cellText } from "./cells.ts";
import { DIM, type Display, type Layout, markedLine, painted } from "./style.ts";

const PLACED = ["id", "agent", "project", "cwd", "created_at", "modified_at", "title", "matched"];

export function sessions({ columns }: Rows, display: Display): Layout {
  const extras = columns.filter((name) => !PLACED.includes(name));
  const labelOf = (name: string) => `${name.charAt(0).toUpperCase()}${name.slice(1)}:`;
  const width = Math.max(9, ...extras.map((name) => name.length + 2));
  let first = true;
  const linesOf = (row: Row): Line[] => {
    const cell = (name: string) => safeLine(cellText(row[name]));
    const fact = (name: string, value = cell(name)): Line[] =>
      value ? [[span(`${labelOf(name).padEnd(width)} ${value}`)]] : [];
    const matched = cell("matched");
    return [
      [
        span(`session ${cell("id")}`, { color: "yellow" }),
        ...(row.remote ? [span(` remote:${cell("remote")}`, { color: "magenta" })] : []),
        ...(row.running ? [span(" (running)", { color: "green", bold: true })] : []),
      ],
      ...["agent", "project", "cwd"].flatMap((name) => fact(name)),
      ...fact("date", `${cell("created_at")} - ${cell("modified_at")}`),
      ...extras.flatMap((name) => fact(name)),
      [],
      [span(`    ${cell("title")}`)],
      ...(matched ? [[span("    > ", DIM), ...markedLine(matched, display.highlight?.(matched) ?? [])]] : []),
    ];
  };
  return {
    row(row) {
      const lines = first ? linesOf(row) : [[], ...linesOf(row)];
      first = false;
      return lines.map((line) => painted(line, display)).join("");
    },
  };
}
