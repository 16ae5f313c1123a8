/** Tool calls under their session and the prompt that led to them. */
import type { Row, Rows } from "../../command/result.ts";
import { type Line, type Style, span, truncate } from "../../model/line.ts";
import { safeLine } from "../../model/safe-text.ts";
import { cellText } from "./cells.ts";
import { DIM, type Display, HEADING, type Layout, markedLine, markedLines, painted } from "./style.ts";

const BAD: Style = { color: "red" };
const BOLD: Style = { bold: true };
const SEVERITY_STYLES: Readonly<Record<string, Style>> = { high: BAD, medium: { color: "yellow" } };
const FIRST_LINES = 2;
const LAST_LINES = 4;
const RAN: Readonly<Record<string, string>> = { yes: "ran", no: "did not run", maybe: "may have run" };

const cellOf = (row: Row, name: string) => safeLine(cellText(row[name]));
const found = (text: string, { highlight }: Display) => highlight?.(text) ?? [];

/** What was done, in a few words. */
function headOf(row: Row): Line {
  const cell = (name: string) => cellOf(row, name);
  const outcome = row.outcome === "failed" && row.exit_code ? `exit ${cell("exit_code")}` : cell("outcome");
  const ending = row.outcome === "ok" ? [] : [span(`  ${outcome}`, BAD)];
  if (row.file) return [span(cell("change"), BOLD), span(` via ${cell("via")}`), ...ending];
  if (!row.risk) return [span(cell("tool"), BOLD), ...ending];
  const rollback =
    row.rollback === "confirmed" ? span(", rollback confirmed", { color: "green" }) : span(", rollback not confirmed");
  return [
    span(`${cell("severity")} ${cell("risk")}`, { ...SEVERITY_STYLES[cell("severity")], ...BOLD }),
    span(`  ${RAN[cell("ran")]}`),
    ...(row.rollback ? [rollback] : []),
    ...ending,
  ];
}

function outputOf(row: Row, display: Display): Line[] {
  const text = cellText(row.output).replaceAll("\t", "  ");
  const lines = markedLines(text, found(text, display), DIM).filter((line) => line.some((part) => part.text.trim()));
  if (display.verbose || lines.length <= FIRST_LINES + LAST_LINES + 1) return lines;
  return [...lines.slice(0, FIRST_LINES), [span("…", DIM)], ...lines.slice(-LAST_LINES)];
}

function callLines(row: Row, display: Display): Line[] {
  const marked = (name: string) => markedLine(cellText(row[name]), found(cellText(row[name]), display));
  const remarks = [row.subagent_id && "subagent", row.rewound && "rewound"].filter(Boolean);
  const head = [
    span(row.called_at ? `  ${cellOf(row, "called_at")}  ` : "  ", DIM),
    ...headOf(row),
    span(remarks.length > 0 ? `  (${remarks.join(", ")})` : "", DIM),
    ...(row.risk ? [] : [span("  "), ...marked(row.file ? "file" : "subject")]),
  ];
  const showsOutput = !row.file && (display.verbose || (row.outcome !== "ok" && !row.risk));
  const body: Line[] = [
    ...(row.risk || (row.file && row.command)
      ? [[span("$ ", DIM), ...marked(row.risk ? "risky_command" : "subject")]]
      : []),
    ...(row.stake ? [[span(`at stake: ${cellOf(row, "stake")}`, DIM)]] : []),
    ...(row.rollback_command ? [[span("undone by ", DIM), ...marked("rollback_command")]] : []),
    ...(showsOutput ? outputOf(row, display) : []),
  ];
  return [head, ...body.map((line) => [span("    "), ...line])];
}

export function calls(_: Rows, display: Display): Layout {
  let before: Row | undefined;
  const fitted = (line: Line) => (display.columns === null ? line : truncate(line, display.columns));
  const linesOf = (row: Row): Line[] => {
    const cell = (name: string) => cellOf(row, name);
    const sameSession = before?.id === row.id && before?.agent === row.agent;
    const heading: Line[] = [
      ...(before ? [[]] : []),
      [
        span(["agent", "project", "id"].map(cell).filter(Boolean).join("  "), HEADING),
        span(`  ${cell("title")}`, BOLD),
      ],
    ];
    const asked = row.prompt && !(sameSession && before?.prompt === row.prompt);
    before = row;
    const lines = [
      ...(sameSession ? [] : heading),
      ...(asked ? [[span("> ", DIM), span(cell("prompt"))]] : []),
      ...callLines(row, display),
    ].map(fitted);
    const place = `    ${cell("path")} --at ${cell("position")}`;
    return display.verbose && row.position ? [...lines, [span(place, DIM)]] : lines;
  };
  return { row: (row) => linesOf(row).reduce((text, line) => text + painted(line, display), "") };
}
