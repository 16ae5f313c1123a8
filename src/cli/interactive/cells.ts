/** Renders a row for the picker. */
import type { Row } from "../../command/result.ts";
import { type Line, MATCH, type Style, toSpan } from "../../model/line.ts";
import { shortenPath } from "../../model/paths.ts";
import { DIM, THEME } from "../../view/widgets/theme.ts";
import { toCellText } from "../print/cells.ts";
import { FOUND, getMarkedRanges, renderMarkedLine } from "../print/style.ts";

/** No screen shows this many characters of one field. */
const LONGEST = 1000;

const STYLES: Readonly<Record<string, Style>> = {
  project: THEME.project,
  remote: THEME.remote,
  agent: THEME.agent,
  branch: THEME.branch,
  kind: DIM,
  type: DIM,
};

function getStyle(row: Row, name: string): Style | undefined {
  return row[name] instanceof Date ? DIM : STYLES[name];
}

export function renderPickerCell(row: Row, name: string, home: string): Line {
  const whole = toCellText(row[name]).slice(0, LONGEST);
  const text = (name === "cwd" || name === "path") && !row.remote ? shortenPath(whole, home) : whole;
  const line = renderMarkedLine(text, name === "snippet" ? getMarkedRanges(row) : []);
  const mark = name === "title" && row.prompts_only === true ? [toSpan("(prompts only) ", DIM)] : [];
  return mark.concat(line.map((part) => toSpan(part.text, part.style === FOUND ? MATCH : getStyle(row, name))));
}

export function renderPickerCells(row: Row, names: readonly string[], labelled: boolean, home: string): Line[] {
  return names.map((name) => [...(labelled ? [toSpan(`${name}:`, DIM)] : []), ...renderPickerCell(row, name, home)]);
}
