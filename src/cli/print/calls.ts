/** Tool calls under their session and the prompt that led to them. */
import type { Row, Rows } from "../../command/result.ts";
import { type Line, type Style, toBold, toDim, toSpan, truncate } from "../../model/line.ts";
import { toCellLine, toCellText } from "./cells.ts";
import {
  DIM,
  type Display,
  HEADING,
  paintLines,
  type RowPrinter,
  renderMarkedLine,
  renderMarkedLines,
} from "./style.ts";

const BAD: Style = { color: "red" };
const SEVERITY_STYLES: Readonly<Record<string, Style>> = { high: BAD, medium: { color: "yellow" } };
const FIRST_LINES = 2;
const LAST_LINES = 4;
const RAN: Readonly<Record<string, string>> = { yes: "ran", no: "did not run", maybe: "may have run" };

const findHighlights = (text: string, { highlight }: Display) => highlight?.(text) ?? [];

/** What was done, in a few words. */
function renderHead(row: Row): Line {
  const outcome =
    row.outcome === "failed" && row.exit_code ? `exit ${toCellLine(row.exit_code)}` : toCellLine(row.outcome);
  const ending = row.outcome === "ok" ? [] : [toSpan(`  ${outcome}`, BAD)];
  if (row.file) return [toBold(toCellLine(row.change)), toSpan(` via ${toCellLine(row.via)}`), ...ending];
  if (!row.risk) return [toBold(toCellLine(row.tool)), ...ending];
  const isUndone = row.rollback === "confirmed";
  const rollback = isUndone ? toSpan(", rollback confirmed", { color: "green" }) : toSpan(", rollback not confirmed");
  const severity = toCellLine(row.severity);
  const risk = toSpan(`${severity} ${toCellLine(row.risk)}`, { ...SEVERITY_STYLES[severity], bold: true });
  return [risk, toSpan(`  ${RAN[toCellLine(row.ran)]}`), ...(row.rollback ? [rollback] : []), ...ending];
}

function renderOutput(row: Row, display: Display): Line[] {
  const text = toCellText(row.output).replaceAll("\t", "  ");
  const lines = renderMarkedLines(text, findHighlights(text, display), DIM).filter((line) =>
    line.some((part) => part.text.trim()),
  );
  if (display.verbose || lines.length <= FIRST_LINES + LAST_LINES + 1) return lines;
  return [...lines.slice(0, FIRST_LINES), [toDim("…")], ...lines.slice(-LAST_LINES)];
}

function renderCall(row: Row, display: Display): Line[] {
  const markField = (name: string) =>
    renderMarkedLine(toCellText(row[name]), findHighlights(toCellText(row[name]), display));
  const remarks = [row.subagent_id && "subagent", row.rewound && "rewound"].filter(Boolean);
  const head = [
    toSpan(row.called_at ? `  ${toCellLine(row.called_at)}  ` : "  ", DIM),
    ...renderHead(row),
    toSpan(remarks.length > 0 ? `  (${remarks.join(", ")})` : "", DIM),
    ...(row.risk ? [] : [toSpan("  "), ...markField(row.file ? "file" : "subject")]),
  ];
  const showsOutput = !row.file && (display.verbose || (row.outcome !== "ok" && !row.risk));
  const body: Line[] = [
    ...(row.risk || (row.file && row.command)
      ? [[toDim("$ "), ...markField(row.risk ? "risky_command" : "subject")]]
      : []),
    ...(row.stake ? [[toDim(`at stake: ${toCellLine(row.stake)}`)]] : []),
    ...(row.rollback_command ? [[toDim("undone by "), ...markField("rollback_command")]] : []),
    ...(showsOutput ? renderOutput(row, display) : []),
  ];
  return [head, ...body.map((line) => [toSpan("    "), ...line])];
}

export function layOutCalls(_: Rows, display: Display): RowPrinter {
  let before: Row | undefined;
  const fitLine = (line: Line) => (display.columns === null ? line : truncate(line, display.columns));
  const renderRow = (row: Row): Line[] => {
    const sameSession = before?.id === row.id && before?.agent === row.agent;
    const name = [row.agent, row.project, row.id].map(toCellLine).filter(Boolean).join("  ");
    const heading: Line[] = [...(before ? [[]] : []), [toSpan(name, HEADING), toBold(`  ${toCellLine(row.title)}`)]];
    const asked = row.prompt && !(sameSession && before?.prompt === row.prompt);
    before = row;
    const lines = [
      ...(sameSession ? [] : heading),
      ...(asked ? [[toDim("> "), toSpan(toCellLine(row.prompt))]] : []),
      ...renderCall(row, display),
    ].map(fitLine);
    const place = `    ${toCellLine(row.path)} --at ${toCellLine(row.position)}`;
    return display.verbose && row.position ? [...lines, [toDim(place)]] : lines;
  };
  return { row: (row) => paintLines(renderRow(row), display) };
}
