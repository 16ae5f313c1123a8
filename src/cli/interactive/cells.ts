/** Renders a row for the picker. */
import { AGENTS } from "../../agents/registry.ts";
import type { Row } from "../../command/result.ts";
import { type Line, MATCH, type Style, span } from "../../model/line.ts";
import { shortPath } from "../../model/paths.ts";
import { DIM } from "../../view/widgets/theme.ts";
import { cellText } from "../print/cells.ts";
import { FOUND, markedIn, markedLine } from "../print/style.ts";

/** No screen shows this many characters of one field. */
const LONGEST = 1000;

const STYLES: Readonly<Record<string, Style>> = {
  project: { color: "blue" },
  remote: { color: "magenta" },
  kind: DIM,
  type: DIM,
};

function styleOf(row: Row, name: string): Style | undefined {
  if (name === "agent") return { color: AGENTS.find(({ id }) => id === row.agent)?.color };
  return row[name] instanceof Date ? DIM : STYLES[name];
}

export function cellOf(row: Row, name: string, home: string): Line {
  const whole = cellText(row[name]).slice(0, LONGEST);
  const text = (name === "cwd" || name === "path") && !row.remote ? shortPath(whole, home) : whole;
  const line = markedLine(text, name === "snippet" ? markedIn(row) : []);
  const mark = name === "title" && row.prompts_only === true ? [span("(prompts only) ", DIM)] : [];
  return mark.concat(line.map((part) => span(part.text, part.style === FOUND ? MATCH : styleOf(row, name))));
}

export function cellsOf(row: Row, names: readonly string[], labelled: boolean, home: string): Line[] {
  return names.map((name) => [...(labelled ? [span(`${name}:`, DIM)] : []), ...cellOf(row, name, home)]);
}
