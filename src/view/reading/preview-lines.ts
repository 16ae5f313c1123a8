import { counted } from "../../model/amounts.ts";
import { type Line, lineWidth, span, truncate } from "../../model/line.ts";
import type { Ending } from "../../model/session-fields.ts";
import { reasonOf } from "../../model/user-error.ts";
import type { Area } from "../layout.ts";
import type { Row } from "../protocol.ts";
import { layout, type State } from "../state.ts";
import { BOLD, block, DIM, dotted, ERROR, indent, rule, safe, WARNING } from "../widgets/theme.ts";
import { matchLabel } from "./matches.ts";
import { previewHeading, remarks } from "./preview-heading.ts";
import { type Reading, readingOf } from "./sheet.ts";
import { stepPane } from "./step-pane.ts";
import { walk } from "./viewport.ts";

const ENDINGS: Readonly<Record<Ending, string>> = {
  finished: "end: finished its turn",
  interrupted: "end: interrupted",
  error: "end: stopped on an error",
  open: "end: in the middle of a turn",
};

/** What the stacked preview's heading keeps for the title and the rule. */
const TITLE_CELLS = 18;

function above(state: State, reading: Reading | null): Line {
  if (!reading) return [];
  const earlier = reading.page.earlier + (reading.spots[0]?.index ?? 0);
  const match = matchLabel(state, reading);
  return dotted([
    reading.page.parent ? span("in a subagent", WARNING) : null,
    match ? span(match, WARNING) : null,
    !match && earlier > 0 ? span(counted(earlier, "earlier step"), DIM) : null,
  ]);
}

function below({ page, spots, sheet, cursor }: Reading, row: Row): string {
  const last = spots.at(-1) ?? cursor;
  if (page.later === 0 && walk(sheet, last, 1, 1).length === 0) {
    return row.state === "working"
      ? "following as it works"
      : page.session.promptsOnly
        ? "end: its last prompt"
        : ENDINGS[page.session.ending];
  }
  const later = page.later + page.steps.length - 1 - last.index;
  return later > 0 ? counted(later, "later step") : "more below";
}

/** All the heading that the stacked preview has. The branch is named only if it fits. */
function titleRule(row: Row, position: Line, width: number): Line {
  const notes = remarks(row);
  const both = [...notes, ...(notes.length > 0 && position.length > 0 ? [span(" · ", DIM)] : []), ...position];
  const room = width - TITLE_CELLS;
  const right = lineWidth(both) <= room || notes.length === 0 ? both : truncate(notes, room);
  const title = safe(row.session.title, BOLD);
  const full = dotted([title, safe(row.session.branch ?? "", { color: "magenta" })]);
  return rule(width, lineWidth(full) + lineWidth(right) + 9 <= width ? full : [title], right);
}

function draw(state: State, { width, height }: Area): Line[] {
  const row = state.transcript.shown?.row;
  const reading = readingOf(state);
  const steps = stepPane(state, reading, width);
  if (layout(state).shape === "stacked")
    return [row ? titleRule(row, above(state, reading), width) : rule(width), ...steps];
  if (!row) return steps;
  const heading = indent(previewHeading(state));
  return [
    ...heading,
    rule(width, above(state, reading)),
    ...block(steps, width, height - heading.length - 2),
    rule(width, reading ? [span(below(reading, row), DIM)] : []),
  ];
}

/** Whatever goes wrong here stays in this pane. */
export function previewLines(state: State, area: Area): Line[] {
  try {
    return draw(state, area);
  } catch (error) {
    return indent([[safe(`The preview cannot be drawn: ${reasonOf(error)}`, ERROR)]]);
  }
}
