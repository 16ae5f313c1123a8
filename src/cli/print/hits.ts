/** Passages under a heading for each session. */
import type { Row, Rows } from "../../command/result.ts";
import { list, number, text } from "../../model/json.ts";
import { type Line, mark, span } from "../../model/line.ts";
import type { Range } from "../../model/normalize.ts";
import { safeLine } from "../../model/safe-text.ts";
import { formatMissing } from "../../search/understood.ts";
import { cellText } from "./cells.ts";
import { DIM, type Display, HEADING, type Layout, markedIn, markedLine, painted } from "./style.ts";

const KIND_WIDTH = "tool-output".length;

function readRanges(row: Row): Range[] {
  return list(row.ranges).map((range) => [number(list(range)[0]) ?? 0, number(list(range)[1]) ?? 0]);
}

export function hits(_: Rows, display: Display): Layout {
  let current: string | null = null;
  const linesOf = (row: Row): Line[] => {
    const cell = (name: string) => safeLine(cellText(row[name]));
    const session = `${cell("remote")}\n${cell("path")}`;
    const name = [row.remote && `remote:${cell("remote")}`, cell("agent"), cell("project"), cell("id")].filter(Boolean);
    const heading: Line[] = [
      ...(current === null ? [] : [[]]),
      [
        span(name.join("  "), HEADING),
        ...(row.match === "meaning" ? [span("  by meaning", DIM)] : []),
        ...(row.prompts_only === true ? [span("  prompts only", { color: "yellow" })] : []),
      ],
      [span(cell("title"), { bold: true }), span(`  ${cell("modified_at")}`, DIM)],
      ...(display.verbose ? [[span(cell("path"), DIM)]] : []),
    ];
    const lines = session === current ? [] : heading;
    current = session;
    const missing = row.match === "meaning" ? [] : list(row.missing).flatMap((word) => text(word) ?? []);
    const lacks: Line[] =
      missing.length > 0 ? [[span(`  ${safeLine(formatMissing(missing))}`, { color: "yellow" })]] : [];
    if (!row.snippet) return [...lines, ...lacks];
    const index = row.text_index ? `text #${cell("text_index")} ` : "";
    const bytes = typeof row.match_start === "number" ? `bytes ${cell("match_start")}..${cell("match_end")}  ` : "";
    const place: Line[] = display.verbose ? [[], [span(`  ${index}${bytes}at ${cell("position")}`, DIM)]] : [];
    const passage = row.excerpt
      ? mark([span(cell("excerpt"))], readRanges(row))
      : markedLine(cellText(row.snippet), markedIn(row));
    return [...lines, ...place, [span(`  ${cell("kind").padEnd(KIND_WIDTH)}  `, DIM), ...passage], ...lacks];
  };
  return { row: (row) => linesOf(row).reduce((all, line) => all + painted(line, display), "") };
}
