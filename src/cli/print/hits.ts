/** Passages under a heading for each session. */
import type { Row, Rows } from "../../command/result.ts";
import { asList, asNumber, asText } from "../../model/json.ts";
import { type Line, mark, toSpan } from "../../model/line.ts";
import type { Range } from "../../model/normalize.ts";
import { sanitizeLine } from "../../model/safe-text.ts";
import { formatMissing } from "../../search/interpretations.ts";
import { toCellText } from "./cells.ts";
import {
  DIM,
  type Display,
  getMarkedRanges,
  HEADING,
  paintOutputLine,
  type RowPrinter,
  renderMarkedLine,
} from "./style.ts";

const KIND_WIDTH = "tool-output".length;

function readRanges(row: Row): Range[] {
  return asList(row.ranges).map((range) => [asNumber(asList(range)[0]) ?? 0, asNumber(asList(range)[1]) ?? 0]);
}

export function layOutHits(_: Rows, display: Display): RowPrinter {
  let current: string | null = null;
  const renderRow = (row: Row): Line[] => {
    const readCell = (name: string) => sanitizeLine(toCellText(row[name]));
    const session = `${readCell("remote")}\n${readCell("path")}`;
    const name = [
      row.remote && `remote:${readCell("remote")}`,
      readCell("agent"),
      readCell("project"),
      readCell("id"),
    ].filter(Boolean);
    const heading: Line[] = [
      ...(current === null ? [] : [[]]),
      [
        toSpan(name.join("  "), HEADING),
        ...(row.match === "meaning" ? [toSpan("  by meaning", DIM)] : []),
        ...(row.prompts_only === true ? [toSpan("  prompts only", { color: "yellow" })] : []),
      ],
      [toSpan(readCell("title"), { bold: true }), toSpan(`  ${readCell("modified_at")}`, DIM)],
      ...(display.verbose ? [[toSpan(readCell("path"), DIM)]] : []),
    ];
    const lines = session === current ? [] : heading;
    current = session;
    const missing = row.match === "meaning" ? [] : asList(row.missing).flatMap((word) => asText(word) ?? []);
    const lacks: Line[] =
      missing.length > 0 ? [[toSpan(`  ${sanitizeLine(formatMissing(missing))}`, { color: "yellow" })]] : [];
    if (!row.snippet) return [...lines, ...lacks];
    const index = row.text_index ? `text #${readCell("text_index")} ` : "";
    const bytes =
      typeof row.match_start === "number" ? `bytes ${readCell("match_start")}..${readCell("match_end")}  ` : "";
    const place: Line[] = display.verbose ? [[], [toSpan(`  ${index}${bytes}at ${readCell("position")}`, DIM)]] : [];
    const passage = row.excerpt
      ? mark([toSpan(readCell("excerpt"))], readRanges(row))
      : renderMarkedLine(toCellText(row.snippet), getMarkedRanges(row));
    return [...lines, ...place, [toSpan(`  ${readCell("kind").padEnd(KIND_WIDTH)}  `, DIM), ...passage], ...lacks];
  };
  return { row: (row) => renderRow(row).reduce((all, line) => all + paintOutputLine(line, display), "") };
}
