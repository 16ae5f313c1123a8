/** Passages under a heading for each session. */
import type { Row, Rows } from "../../command/result.ts";
import { asList, asNumber, asTexts } from "../../model/json.ts";
import { type Line, mark, toBold, toDim, toSpan } from "../../model/line.ts";
import type { Range } from "../../model/normalize.ts";
import { sanitizeLine } from "../../model/safe-text.ts";
import { formatMissing } from "../../search/interpretations.ts";
import { toCellLine, toCellText } from "./cells.ts";
import { type Display, getMarkedRanges, HEADING, paintLines, type RowPrinter, renderMarkedLine } from "./style.ts";

const KIND_WIDTH = "tool-output".length;

function readRanges(row: Row): Range[] {
  return asList(row.ranges).map((range) => [asNumber(asList(range)[0]) ?? 0, asNumber(asList(range)[1]) ?? 0]);
}

export function layOutHits(_: Rows, display: Display): RowPrinter {
  let current: string | null = null;
  const renderRow = (row: Row): Line[] => {
    const session = `${toCellLine(row.remote)}\n${toCellLine(row.path)}`;
    const name = [
      row.remote ? `remote:${toCellLine(row.remote)}` : "",
      ...[row.agent, row.project, row.id].map(toCellLine),
    ];
    const heading: Line[] = [
      ...(current === null ? [] : [[]]),
      [
        toSpan(name.filter(Boolean).join("  "), HEADING),
        ...(row.match === "meaning" ? [toDim("  by meaning")] : []),
        ...(row.prompts_only === true ? [toSpan("  prompts only", { color: "yellow" })] : []),
      ],
      [toBold(toCellLine(row.title)), toDim(`  ${toCellLine(row.modified_at)}`)],
      ...(display.verbose ? [[toDim(toCellLine(row.path))]] : []),
    ];
    const lines = session === current ? [] : heading;
    current = session;
    const missing = row.match === "meaning" ? [] : asTexts(row.missing);
    const lacks: Line[] =
      missing.length > 0 ? [[toSpan(`  ${sanitizeLine(formatMissing(missing))}`, { color: "yellow" })]] : [];
    if (!row.snippet) return [...lines, ...lacks];
    const index = row.text_index ? `text #${toCellLine(row.text_index)} ` : "";
    const bytes =
      typeof row.match_start === "number" ? `bytes ${toCellLine(row.match_start)}..${toCellLine(row.match_end)}  ` : "";
    const place: Line[] = display.verbose ? [[], [toDim(`  ${index}${bytes}at ${toCellLine(row.position)}`)]] : [];
    const passage = row.excerpt
      ? mark([toSpan(toCellLine(row.excerpt))], readRanges(row))
      : renderMarkedLine(toCellText(row.snippet), getMarkedRanges(row));
    return [...lines, ...place, [toDim(`  ${toCellLine(row.kind).padEnd(KIND_WIDTH)}  `), ...passage], ...lacks];
  };
  return { row: (row) => paintLines(renderRow(row), display) };
}
