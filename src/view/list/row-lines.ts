import { formatNumber } from "../../model/amounts.ts";
import { fit, justifyLine, type Line, mark, measureLine, type Span, toSpan, truncate } from "../../model/line.ts";
import type { Range } from "../../model/normalize.ts";
import { DAY } from "../../model/time-spec.ts";
import { measureText } from "../../model/width.ts";
import { formatMissing } from "../../search/interpretations.ts";
import type { ListRow, RowHit } from "../protocol.ts";
import { wrap } from "../transcript/wrap.ts";
import { toSingleLine } from "../widgets/editor.ts";
import { scrollToOffset } from "../widgets/text-box.ts";
import { ACCENT, DIM, ERROR, renderItem, SPACE, THEME, toSafeSpan, WARNING } from "../widgets/theme.ts";
import { hasActivityLine, renderActivityLine } from "./live-cells.ts";
import { CHECKED, FOLD_SIGNS, listRowMarks } from "./marks.ts";
import { appendTags } from "./tag-cells.ts";

export type RowOptions = Readonly<{
  width: number;
  now: number;
  /** Its columns, after the title. */
  cells: Line;
  /** For a member of a thread, the lines of the tree. */
  branches: string;
  /** For a thread's row, whether its members stand below. */
  isOpen: boolean;
  isChecked: boolean;
  /** The folder of every listed session is gone. */
  allGone: boolean;
  /** Its project has no column, and is named before the title. */
  namesProject: boolean;
}>;

/** Work that was left this long ago no longer calls for attention. */
const STALE_MS = 7 * DAY;

function renderSign(row: ListRow, { now, isOpen, isChecked, allGone }: RowOptions): Span {
  const [first] = isChecked ? [CHECKED] : listRowMarks(allGone ? { ...row, folderGone: false } : row);
  const isStale = first?.style === THEME.stopped && now - row.session.modifiedAt > STALE_MS;
  if (first) return toSpan(first.sign, isStale ? DIM : first.style);
  return toSpan(row.thread ? (isOpen ? FOLD_SIGNS.open : FOLD_SIGNS.folded) : " ", DIM);
}

function renderTitle(row: ListRow, selected: boolean, options: RowOptions): Line {
  const { width, cells, branches, isOpen } = options;
  const { session, thread, threadPlace } = row;
  const text = toSingleLine(session.title);
  const plain = { dim: session.automated || session.archived || session.hidden };
  const style = { ...(options.isChecked ? CHECKED.style : plain), bold: selected };
  const title = text === "" ? [toSpan("(no prompt)", DIM)] : mark([toSpan(text, style)], row.titleRanges);
  const project = [...truncate([toSafeSpan(row.project, THEME.project)], 14), toSpan(": ", THEME.project)];
  const left = [
    renderSign(row, options),
    SPACE,
    ...(threadPlace ? [toSpan(`${branches}${threadPlace.relation}: `, DIM)] : []),
    ...(session.remote && !threadPlace ? [toSafeSpan(session.remote, THEME.remote), SPACE] : []),
    ...(session.hidden ? [toSpan("(hidden) ", DIM)] : []),
    ...(session.deleted ? [toSpan("(deleted) ", DIM)] : []),
    ...(session.promptsOnly ? [toSpan("(prompts only) ", DIM)] : []),
    ...(options.namesProject ? project : []),
    ...title,
    ...(session.forkedFrom && !session.named && !threadPlace ? [toSpan(" (fork)", DIM)] : []),
  ];
  const count = thread && !isOpen ? [toSpan(` +${formatNumber(thread.members.length)}`, ACCENT)] : [];
  const room = width - 1 - measureLine(cells);
  const named = truncate(appendTags(left, row, room - measureLine(count)), room - measureLine(count));
  return renderItem([...fit([...named, ...count], room), ...cells], selected, width);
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
