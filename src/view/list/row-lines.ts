import { getAgent } from "../../agents/roots.ts";
import { formatNumber } from "../../model/amounts.ts";
import { fit, justifyLine, type Line, mark, measureLine, toSpan, truncate } from "../../model/line.ts";
import type { Range } from "../../model/normalize.ts";
import { shorten } from "../../model/safe-text.ts";
import { measureText } from "../../model/width.ts";
import { formatMissing } from "../../search/interpretations.ts";
import type { ListRow, RowHit } from "../protocol.ts";
import { formatAge } from "../times.ts";
import { wrap } from "../transcript/wrap.ts";
import { toSingleLine } from "../widgets/editor.ts";
import { scrollToOffset } from "../widgets/text-box.ts";
import { ACCENT, DIM, ERROR, renderItem, SPACE, THEME, toSafeSpan, WARNING } from "../widgets/theme.ts";
import { hasActivityLine, renderActivityLine, renderStateCell } from "./live-cells.ts";
import { CHECKED, listRowMarks } from "./marks.ts";
import { appendTags } from "./tag-cells.ts";

export type RowOptions = Readonly<{
  width: number;
  /** The cells of the project's column. Without one, a row of another project names it before its title. */
  projectWidth: number;
  agentWidth: number;
  now: number;
  checked: ReadonlyMap<string, ListRow>;
}>;

/** Below these widths, a row drops its project, then shortens its agent, then drops the agent too. */
const NARROW = { project: 50, agent: 50, shortAgent: 32 };

function renderDetails(row: ListRow, { width, projectWidth, agentWidth, now }: RowOptions): Line {
  const { id, short } = getAgent(row.session);
  const state = renderStateCell(row, now, width < NARROW.agent);
  const when = state
    ? [SPACE, ...state, SPACE]
    : [toSpan(`${formatAge(row.session.modifiedAt, now).padStart(4)} `, DIM)];
  if (width < NARROW.shortAgent) return when;
  if (width < NARROW.agent) return [toSpan(short, THEME.agent), ...when];
  const project =
    projectWidth > 0 ? [SPACE, ...fit([toSafeSpan(row.project, THEME.project)], projectWidth), SPACE] : [];
  return [...project, toSpan(` ${shorten(id, agentWidth).padEnd(agentWidth)} `, THEME.agent), ...when];
}

function renderTitle(row: ListRow, selected: boolean, options: RowOptions): Line {
  const { width, projectWidth } = options;
  const isChecked = options.checked.has(row.session.key);
  const [state] = isChecked ? [CHECKED] : listRowMarks(row);
  const named = projectWidth === 0 && width >= NARROW.project && !row.inCurrentProject && row.project !== "";
  const project = named ? [...truncate([toSafeSpan(row.project, THEME.project)], 14), toSpan(": ", THEME.project)] : [];
  const text = toSingleLine(row.session.title);
  const plain = { bold: selected, dim: row.session.automated || row.session.archived || row.session.hidden };
  const style = isChecked ? { ...CHECKED.style, bold: selected } : plain;
  const title = text === "" ? [toSpan("(no prompt)", DIM)] : mark([toSpan(text, style)], row.titleRanges);
  const machine = row.session.remote ? [toSafeSpan(row.session.remote, THEME.remote), SPACE] : [];
  const left = [
    toSpan(state?.sign ?? " ", state?.style),
    SPACE,
    ...machine,
    ...(row.session.hidden ? [toSpan("(hidden) ", DIM)] : []),
    ...(row.session.deleted ? [toSpan("(deleted) ", DIM)] : []),
    ...(row.session.promptsOnly ? [toSpan("(prompts only) ", DIM)] : []),
    ...project,
    ...title,
    ...(row.session.forkedFrom && !row.session.named ? [toSpan(" (fork)", DIM)] : []),
  ];
  const details = renderDetails(row, options);
  const tagged = appendTags(left, row, width - 2 - measureLine(details));
  return renderItem(justifyLine(tagged, details, width - 1), selected, width);
}

/** The first of the matches from which most different ones fit in the width. */
function pickFirstRange({ text, ranges }: RowHit, width: number): Range {
  const countShown = ([from]: Range) => {
    const shown = ranges.filter(([start, end]) => start >= from && measureText(text.slice(from, end)) < width);
    return new Set(shown.map((range) => text.slice(...range).toLowerCase())).size;
  };
  return ranges.reduce((best, range) => (countShown(range) > countShown(best) ? range : best), ranges[0] ?? [0, 0]);
}

/** The hit's text, starting late enough for its best matches to show. */
function renderExcerpt(hit: RowHit, width: number): Line {
  const { text, ranges } = hit;
  const line = mark([toSpan(text, DIM)], ranges);
  const least = Math.min(8, width >> 2);
  const [from, firstEnd] = pickFirstRange(hit, width - least);
  const to = ranges.findLast(([, end]) => measureText(text.slice(from, end)) < width - least)?.[1] ?? firstEnd;
  if (measureText(text.slice(0, Math.max(to, firstEnd))) < width) return line;
  const lead = Math.max(least, Math.floor((width - measureText(text.slice(from, to))) / 3));
  // It starts at a word if one starts about there.
  const space = text.indexOf(" ", Math.max(0, from - lead - 5));
  return scrollToOffset(line, from, space >= 0 && space < from ? measureText(text.slice(space, from)) : lead).line;
}

const HIT_INDENT = "    ";

function describeMissingWords({ missing, byMeaning }: ListRow): Line {
  if (byMeaning) return [toSpan("by meaning", WARNING)];
  return missing.length > 0 ? [toSafeSpan(formatMissing(missing), WARNING)] : [];
}

/** The words that a row lacks share the line of its hit if they are short, and otherwise get their own lines. */
function wrapMissingWords(row: ListRow, width: number): Line[] {
  const gap = describeMissingWords(row);
  const sharesLine = gap.length === 0 || (row.hit !== null && measureLine(gap) <= width / 3);
  return sharesLine ? [] : wrap(gap, width - HIT_INDENT.length - 2);
}

function renderHit(hit: RowHit, gap: Line, width: number): Line {
  const label = [toSpan(`${HIT_INDENT}${hit.label}: `, hit.label === "failed" ? ERROR : DIM)];
  // The count arrives later. Its space is reserved so that the excerpt does not move.
  const count = [toSpan((hit.count !== null && hit.count > 1 ? `×${formatNumber(hit.count)}` : "").padStart(4), DIM)];
  const right = [...(gap.length > 0 ? gap : count), SPACE];
  const excerpt = renderExcerpt(hit, width - measureLine(label) - measureLine(right) - 1);
  return justifyLine([...label, ...excerpt], right, width);
}

export function countRowLines(row: ListRow | undefined, width: number): number {
  return 1 + (row && (row.hit || hasActivityLine(row)) ? 1 : 0) + (row ? wrapMissingWords(row, width).length : 0);
}

export function renderRow(row: ListRow, selected: boolean, options: RowOptions): Line[] {
  const gapLines = wrapMissingWords(row, options.width);
  const below = [
    ...(row.hit ? [renderHit(row.hit, gapLines.length > 0 ? [] : describeMissingWords(row), options.width - 1)] : []),
    ...(hasActivityLine(row)
      ? [[toSpan(HIT_INDENT), ...renderActivityLine(row, options.width - HIT_INDENT.length - 2, options.now)]]
      : []),
    ...gapLines.map((line) => [toSpan(HIT_INDENT), ...line]),
  ];
  return [renderTitle(row, selected, options), ...below.map((line) => [toSpan(selected ? "▌" : " ", ACCENT), ...line])];
}
