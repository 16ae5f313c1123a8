/** Tool calls under their session and the prompt that led to them. */
import type { Row, Rows } from "../../command/result.ts";
import { type Line, type Style, toSpan, truncate } from "../../model/line.ts";
import { sanitizeLine } from "../../model/safe-text.ts";
import { toCellText } from "./cells.ts";
import {
  DIM,
  type Display,
  HEADING,
  paintOutputLine,
  type RowPrinter,
  renderMarkedLine,
  renderMarkedLines,
} from "./style.ts";

const BAD: Style = { color: "red" };
const BOLD: Style = { bold: true };
const SEVERITY_STYLES: Readonly<Record<string, Style>> = { high: BAD, medium: { color: "yellow" } };
const FIRST_LINES = 2;
const LAST_LINES = 4;
const RAN: Readonly<Record<string, string>> = { yes: "ran", no: "did not run", maybe: "may have run" };

const getCell = (row: Row, name: string) => sanitizeLine(toCellText(row[name]));
const findHighlights = (text: string, { highlight }: Display) => highlight?.(text) ?? [];

/** What was done, in a few words. */
function renderHead(row: Row): Line {
  const readCell = (name: string) => getCell(row, name);
  const outcome = row.outcome === "failed" && row.exit_code ? `exit ${readCell("exit_code")}` : readCell("outcome");
  const ending = row.outcome === "ok" ? [] : [toSpan(`  ${outcome}`, BAD)];
  if (row.file) return [toSpan(readCell("change"), BOLD), toSpan(` via ${readCell("via")}`), ...ending];
  if (!row.risk) return [toSpan(readCell("tool"), BOLD), ...ending];
  const rollback =
    row.rollback === "confirmed"
      ? toSpan(", rollback confirmed", { color: "green" })
      : toSpan(", rollback not confirmed");
  return [
    toSpan(`${readCell("severity")} ${readCell("risk")}`, { ...SEVERITY_STYLES[readCell("severity")], ...BOLD }),
    toSpan(`  ${RAN[readCell("ran")]}`),
    ...(row.rollback ? [rollback] : []),
    ...ending,
  ];
}

function renderOutput(row: Row, display: Display): Line[] {
  const text = toCellText(row.output).replaceAll("\t", "  ");
  const lines = renderMarkedLines(text, findHighlights(text, display), DIM).filter((line) =>
    line.some((part) => part.text.trim()),
  );
  if (display.verbose || lines.length <= FIRST_LINES + LAST_LINES + 1) return lines;
  return [...lines.slice(0, FIRST_LINES), [toSpan("…", DIM)], ...lines.slice(-LAST_LINES)];
}

function renderCall(row: Row, display: Display): Line[] {
  const markField = (name: string) =>
    renderMarkedLine(toCellText(row[name]), findHighlights(toCellText(row[name]), display));
  const remarks = [row.subagent_id && "subagent", row.rewound && "rewound"].filter(Boolean);
  const head = [
    toSpan(row.called_at ? `  ${getCell(row, "called_at")}  ` : "  ", DIM),
    ...renderHead(row),
    toSpan(remarks.length > 0 ? `  (${remarks.join(", ")})` : "", DIM),
    ...(row.risk ? [] : [toSpan("  "), ...markField(row.file ? "file" : "subject")]),
  ];
  const showsOutput = !row.file && (display.verbose || (row.outcome !== "ok" && !row.risk));
  const body: Line[] = [
    ...(row.risk || (row.file && row.command)
      ? [[toSpan("$ ", DIM), ...markField(row.risk ? "risky_command" : "subject")]]
      : []),
    ...(row.stake ? [[toSpan(`at stake: ${getCell(row, "stake")}`, DIM)]] : []),
    ...(row.rollback_command ? [[toSpan("undone by ", DIM), ...markField("rollback_command")]] : []),
    ...(showsOutput ? renderOutput(row, display) : []),
  ];
  return [head, ...body.map((line) => [toSpan("    "), ...line])];
}

export function layOutCalls(_: Rows, display: Display): RowPrinter {
  let before: Row | undefined;
  const fitLine = (line: Line) => (display.columns === null ? line : truncate(line, display.columns));
  const renderRow = (row: Row): Line[] => {
    const readCell = (name: string) => getCell(row, name);
    const sameSession = before?.id === row.id && before?.agent === row.agent;
    const heading: Line[] = [
      ...(before ? [[]] : []),
      [
        toSpan(["agent", "project", "id"].map(readCell).filter(Boolean).join("  "), HEADING),
        toSpan(`  ${readCell("title")}`, BOLD),
      ],
    ];
    const asked = row.prompt && !(sameSession && before?.prompt === row.prompt);
    before = row;
    const lines = [
      ...(sameSession ? [] : heading),
      ...(asked ? [[toSpan("> ", DIM), toSpan(readCell("prompt"))]] : []),
      ...renderCall(row, display),
    ].map(fitLine);
    const place = `    ${readCell("path")} --at ${readCell("position")}`;
    return display.verbose && row.position ? [...lines, [toSpan(place, DIM)]] : lines;
  };
  return { row: (row) => renderRow(row).reduce((text, line) => text + paintOutputLine(line, display), "") };
}
