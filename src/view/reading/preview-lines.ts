import { pluralize } from "../../model/amounts.ts";
import { type Line, measureLine, toSpan, truncate } from "../../model/line.ts";
import { isWaiting } from "../../model/live-activity.ts";
import type { Ending } from "../../model/session-fields.ts";
import { describeError } from "../../model/user-error.ts";
import type { Area } from "../layout.ts";
import { readBranch } from "../list/columns.ts";
import type { ListRow } from "../protocol.ts";
import { type BrowserState, getLayout } from "../state.ts";
import {
  BOLD,
  DIM,
  ERROR,
  fitBlock,
  indent,
  joinWithDots,
  renderRule,
  THEME,
  toSafeSpan,
  WARNING,
} from "../widgets/theme.ts";
import { formatMatchLabel } from "./matches.ts";
import { renderIncidents, renderPreviewFooter, renderPreviewHeading, renderRemarks } from "./preview-heading.ts";
import { getTranscriptView, renderStepPane, type TranscriptView } from "./transcript-view.ts";
import { walkLines } from "./viewport.ts";

const ENDINGS: Readonly<Record<Ending, string>> = {
  finished: "end: finished its turn",
  interrupted: "end: interrupted",
  error: "end: stopped on an error",
  open: "end: in the middle of a turn",
};

/** What the stacked preview's heading keeps for the title and the rule. */
const TITLE_CELLS = 18;

function renderTopLabel(state: BrowserState, view: TranscriptView | null): Line {
  if (!view) return [];
  const earlier = view.page.earlier + (view.positions[0]?.index ?? 0);
  const match = formatMatchLabel(state, view);
  return joinWithDots([
    ...(getLayout(state).shape === "stacked" ? renderIncidents(view.page, 0) : []),
    view.page.parent ? toSpan("in a subagent", WARNING) : null,
    match ? toSpan(match, WARNING) : null,
    !match && earlier > 0 ? toSpan(pluralize(earlier, "earlier step"), DIM) : null,
  ]);
}

function formatBottomLabel({ page, positions, scrollable, cursor }: TranscriptView, row: ListRow): string {
  const last = positions.at(-1) ?? cursor;
  if (page.later === 0 && walkLines(scrollable, last, 1, 1).length === 0) {
    if (row.state === "working") return "following as it works";
    if (row.activity && isWaiting(row.state)) return "end: waiting for you";
    return page.session.promptsOnly ? "end: its last prompt" : ENDINGS[page.session.ending];
  }
  const later = page.later + page.steps.length - 1 - last.index;
  return later > 0 ? pluralize(later, "later step") : "more below";
}

/** The first line of the stacked preview. The branch is named only if it fits. */
function renderTitleRule(row: ListRow, position: Line, width: number, now: number): Line {
  const notes = renderRemarks(row, now);
  const both = [...notes, ...(notes.length > 0 && position.length > 0 ? [toSpan(" · ", DIM)] : []), ...position];
  const room = width - TITLE_CELLS;
  const right = measureLine(both) <= room || notes.length === 0 ? both : truncate(notes, room);
  const title = toSafeSpan(row.session.title, BOLD);
  const full = joinWithDots([title, toSafeSpan(readBranch(row), THEME.branch)]);
  return renderRule(width, measureLine(full) + measureLine(right) + 9 <= width ? full : [title], right);
}

function draw(state: BrowserState, { width, height }: Area): Line[] {
  const row = state.transcript.shown?.row;
  const view = getTranscriptView(state);
  const steps = renderStepPane(state, view, width);
  const heading = indent(renderPreviewHeading(state));
  const footer = renderPreviewFooter(state);
  if (getLayout(state).shape === "stacked")
    return [
      row ? renderTitleRule(row, renderTopLabel(state, view), width, state.now) : renderRule(width),
      ...heading,
      ...fitBlock(steps, width, height - 1 - heading.length - footer.length),
      ...footer,
    ];
  if (!row) return steps;
  const label = renderTopLabel(state, view);
  return [
    ...heading,
    renderRule(width, label, view ? renderIncidents(view.page, width - measureLine(label) - 12) : []),
    ...fitBlock(steps, width, height - heading.length - 2),
    renderRule(width, view ? [toSpan(formatBottomLabel(view, row), DIM)] : []),
  ];
}

/** Whatever goes wrong here stays in this pane. */
export function renderPreview(state: BrowserState, area: Area): Line[] {
  try {
    return draw(state, area);
  } catch (error) {
    return indent([[toSafeSpan(`The preview cannot be drawn: ${describeError(error)}`, ERROR)]]);
  }
}
