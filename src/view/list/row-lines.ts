import { agentOf } from "../../agents/roots.ts";
import { grouped } from "../../model/amounts.ts";
import { fit, type Line, lineWidth, mark, span, spread, truncate } from "../../model/line.ts";
import type { Range } from "../../model/normalize.ts";
import { safeText, shorten } from "../../model/safe-text.ts";
import { textWidth } from "../../model/width.ts";
import { formatMissing } from "../../search/understood.ts";
import type { Row, RowHit } from "../protocol.ts";
import { wrap } from "../transcript/wrap.ts";
import { startingBefore } from "../widgets/field.ts";
import { ACCENT, DIM, ERROR, item, SPACE, safe, WARNING } from "../widgets/theme.ts";
import { age } from "../words.ts";
import { marksOf } from "./marks.ts";

export type RowOptions = Readonly<{
  width: number;
  /** The cells of the project's column. Without one, a row of another project names it before its title. */
  projectWidth: number;
  agentWidth: number;
  now: number;
}>;

const PROJECT = { color: "blue" } as const;
/** Below these widths, a row drops its project, then shortens its agent, then drops the agent too. */
const NARROW = { project: 50, agent: 50, shortAgent: 32 };

function details(row: Row, { width, projectWidth, agentWidth, now }: RowOptions): Line {
  const { id, short, color } = agentOf(row.session);
  const when = span(`${age(row.session.modifiedAt, now).padStart(4)} `, DIM);
  if (width < NARROW.shortAgent) return [when];
  if (width < NARROW.agent) return [span(short, { color }), when];
  const project = projectWidth > 0 ? [SPACE, ...fit([safe(row.project, PROJECT)], projectWidth), SPACE] : [];
  return [...project, span(` ${shorten(id, agentWidth).padEnd(agentWidth)} `, { color }), when];
}

function titleLine(row: Row, selected: boolean, options: RowOptions): Line {
  const { width, projectWidth } = options;
  const [state] = marksOf(row);
  const named = projectWidth === 0 && width >= NARROW.project && !row.inCurrentProject && row.project !== "";
  const project = named ? [...truncate([safe(row.project, PROJECT)], 14), span(": ", PROJECT)] : [];
  const text = safeText(row.session.title).replace(/[\t\n]/g, " ");
  const style = { bold: selected, dim: row.session.automated || row.session.archived || row.session.hidden };
  const title = text === "" ? [span("(no prompt)", DIM)] : mark([span(text, style)], row.titleRanges);
  const machine = row.session.remote ? [safe(row.session.remote, { color: "magenta" }), SPACE] : [];
  const left = [
    span(state?.sign ?? " ", state?.style),
    SPACE,
    ...machine,
    ...(row.session.hidden ? [span("(hidden) ", DIM)] : []),
    ...(row.session.deleted ? [span("(deleted) ", DIM)] : []),
    ...(row.session.promptsOnly ? [span("(prompts only) ", DIM)] : []),
    ...project,
    ...title,
    ...(row.session.forkedFrom && !row.session.named ? [span(" (fork)", DIM)] : []),
  ];
  return item(spread(left, details(row, options), width - 1), selected, width);
}

/** The first of the matches from which most different ones fit in the width. */
function pickFirstRange({ text, ranges }: RowHit, width: number): Range {
  const countShown = ([from]: Range) => {
    const shown = ranges.filter(([start, end]) => start >= from && textWidth(text.slice(from, end)) < width);
    return new Set(shown.map((range) => text.slice(...range).toLowerCase())).size;
  };
  return ranges.reduce((best, range) => (countShown(range) > countShown(best) ? range : best), ranges[0] ?? [0, 0]);
}

/** The hit's text, starting late enough for its best matches to show. */
function excerpt(hit: RowHit, width: number): Line {
  const { text, ranges } = hit;
  const line = mark([span(text, DIM)], ranges);
  const least = Math.min(8, width >> 2);
  const [from, firstEnd] = pickFirstRange(hit, width - least);
  const to = ranges.findLast(([, end]) => textWidth(text.slice(from, end)) < width - least)?.[1] ?? firstEnd;
  if (textWidth(text.slice(0, Math.max(to, firstEnd))) < width) return line;
  const lead = Math.max(least, Math.floor((width - textWidth(text.slice(from, to))) / 3));
  // It starts at a word if one starts about there.
  const space = text.indexOf(" ", Math.max(0, from - lead - 5));
  return startingBefore(line, from, space >= 0 && space < from ? textWidth(text.slice(space, from)) : lead).line;
}

const HIT_INDENT = "    ";

function describeGap({ missing, byMeaning }: Row): Line {
  return byMeaning ? [span("by meaning", WARNING)] : missing.length > 0 ? [safe(formatMissing(missing), WARNING)] : [];
}

/** The words that a row lacks share the line of its hit if they are short, and otherwise get their own lines. */
function wrapGap(row: Row, width: number): Line[] {
  const gap = describeGap(row);
  const sharesLine = gap.length === 0 || (row.hit !== null && lineWidth(gap) <= width / 3);
  return sharesLine ? [] : wrap(gap, width - HIT_INDENT.length - 2);
}

function hitLine(hit: RowHit, gap: Line, width: number): Line {
  const label = [span(`${HIT_INDENT}${hit.label}: `, hit.label === "failed" ? ERROR : DIM)];
  // The count arrives later. Its space is reserved so that the excerpt does not move.
  const count = [span((hit.count !== null && hit.count > 1 ? `×${grouped(hit.count)}` : "").padStart(4), DIM)];
  const right = [...(gap.length > 0 ? gap : count), SPACE];
  return spread([...label, ...excerpt(hit, width - lineWidth(label) - lineWidth(right) - 1)], right, width);
}

export function countRowLines(row: Row | undefined, width: number): number {
  return 1 + (row?.hit ? 1 : 0) + (row ? wrapGap(row, width).length : 0);
}

export function rowLines(row: Row, selected: boolean, options: RowOptions): Line[] {
  const gapLines = wrapGap(row, options.width);
  const below = [
    ...(row.hit ? [hitLine(row.hit, gapLines.length > 0 ? [] : describeGap(row), options.width - 1)] : []),
    ...gapLines.map((line) => [span(HIT_INDENT), ...line]),
  ];
  return [titleLine(row, selected, options), ...below.map((line) => [span(selected ? "▌" : " ", ACCENT), ...line])];
}
