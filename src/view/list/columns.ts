/** The columns after a row's title: what each shows, and which of them fit. */

import type { ColumnName } from "../../config/browser-settings.ts";
import { formatNumber } from "../../model/amounts.ts";
import { groupBy } from "../../model/group-by.ts";
import { fit, type Line, measureLine, type Style, toSpan } from "../../model/line.ts";
import { createOwnedCache, memoize } from "../../model/memoize.ts";
import { findCommonPrefix, sanitizeLine } from "../../model/safe-text.ts";
import { measureText, takeWidth } from "../../model/width.ts";
import type { Listing, ListRequest, ListRow } from "../protocol.ts";
import { formatAge } from "../times.ts";
import { DIM, THEME } from "../widgets/theme.ts";
import { clamp, distributeWidths } from "../widgets/window.ts";
import { listWithMembers } from "./folding.ts";
import { renderStateCell, STATE_CELL_WIDTH } from "./live-cells.ts";

type Column = Readonly<{
  read(row: ListRow, now: number): string;
  style: Style;
  /** The widths that a name may be cut to. A column without them holds an amount, which is aligned right. */
  widths?: readonly [least: number, most: number];
}>;

/** A live session is on the branch that its folder has now. A detached checkout is named by its worktree. */
export function readBranch({ session, activity, currentBranch, worktree }: ListRow): string {
  const branch = (activity && currentBranch) || session.branch;
  return branch && branch !== "HEAD" ? branch : (worktree ?? "");
}

/** In the order in which they give way. */
const COLUMNS: Readonly<Record<ColumnName, Column>> = {
  model: { read: ({ session }) => session.model ?? "", style: DIM, widths: [12, 24] },
  cost: { read: ({ cost }) => cost ?? "–", style: DIM },
  agent: { read: ({ session }) => session.agent, style: THEME.agent, widths: [6, 12] },
  project: { read: ({ project }) => project, style: THEME.project, widths: [10, 22] },
  prompts: { read: ({ session }) => formatNumber(session.promptCount), style: DIM },
  branch: { read: readBranch, style: THEME.branch, widths: [13, 32] },
  age: { read: ({ session }, now) => formatAge(session.modifiedAt, now).padStart(3), style: DIM },
};
const YIELD_ORDER = Object.keys(COLUMNS);
const DEFAULT_COLUMNS: readonly ColumnName[] = ["project", "branch", "agent", "prompts", "age"];
/** For rows with one title, these are tried in turn until the rows differ. */
const DISTINGUISHING: readonly ColumnName[] = ["branch", "project", "agent", "model"];
const SORTED_COLUMNS: Readonly<Record<string, ColumnName>> = { cost: "cost", length: "prompts" };

/**
 * Titles keep `fair` cells before a column gives way, `least` before one that tells rows apart does, and `most` before
 * one with a single value does. Agents that differ are named if titles then keep `short`. Names are shown whole only if
 * that leaves titles `spare` more than most of them need.
 */
const TITLE = { least: 14, short: 24, fair: 32, most: 80, spare: 8 };
const GAP = 2;
/** The cursor and the mark before a title, and the space that ends a row. */
const MARGINS = 4;
/** In a narrower list, a live session's state is only its duration. */
const ROOM_FOR_STATE = 56;
const ROOM_FOR_PROJECT = 50;

type PlannedColumn = Readonly<{ name: ColumnName; width: number; texts: ReadonlyMap<string, string>; style: Style }>;

export type ColumnPlan = Readonly<{
  columns: readonly PlannedColumn[];
  /** The prompts and the age at the end of a row. A live session's state takes their place. */
  tail: readonly PlannedColumn[];
  tailWidth: number;
  shortState: boolean;
  /**
   * With `on-change`, a row that repeats the project of the row above leaves that cell to its title. With `prefix`, the
   * project has no column, and a row that is not in the current one names it before its title.
   */
  project: "usual" | "on-change" | "prefix";
}>;

const readCell = (name: ColumnName, row: ListRow, now: number) => COLUMNS[name].read(row, now);

/** The width that nine in ten of these fit in. */
function findUsualWidth(widths: readonly number[]): number {
  return Uint32Array.from(widths).sort()[Math.floor(widths.length * 0.9)] ?? 0;
}

function findDistinguishing(rows: readonly ListRow[], names: readonly ColumnName[]): ColumnName[] {
  const splitAlike = (group: readonly ListRow[], read: (row: ListRow) => string) =>
    [...groupBy(group, read).values()].filter((alike) => alike.length > 1);
  let groups = splitAlike(rows, ({ session }) => session.title.slice(0, TITLE.fair - 1));
  return DISTINGUISHING.filter((name) => {
    const read = (row: ListRow) => readCell(name, row, 0);
    if (!names.includes(name) || groups.every((group) => new Set(group.map(read)).size === 1)) return false;
    groups = groups.flatMap((group) => splitAlike(group, read));
    return true;
  });
}

/** Cuts names to a width. Those that would then look the same lose their common start instead of their end. */
function shortenDistinctly(values: readonly string[], width: number): Map<string, string> {
  const cut = (text: string) => (measureText(text) > width ? `${takeWidth(text, width - 1)}…` : text);
  const texts = new Map<string, string>();
  for (const [short, alike] of groupBy(values, (value) => cut(sanitizeLine(value)))) {
    const shared = [...alike.reduce(findCommonPrefix)].length;
    const start = Math.min(shared, Math.max(...alike.map((value) => measureText(value))) - width + 1);
    for (const value of alike)
      texts.set(value, alike.length > 1 ? cut(sanitizeLine(`…${[...value].slice(start).join("")}`)) : short);
  }
  return texts;
}

/** Lists the columns that have something to show, each at its least width. */
function listCandidates(rows: readonly ListRow[], request: ListRequest, chosen: readonly ColumnName[], now: number) {
  const sorted = SORTED_COLUMNS[request.sort];
  const names = [...chosen];
  if (sorted && !names.includes(sorted)) names.splice(names.findLastIndex((name) => !isInTail(name)) + 1, 0, sorted);
  // Under a project's heading, its name is known.
  const shown = names.filter((name) => name !== "project" || !request.byProject);
  const distinguishing = findDistinguishing(rows, shown);
  return shown.flatMap((name) => {
    const cells = rows.map((row) => readCell(name, row, now));
    const values = [...new Set(cells)];
    const measure = memoize(measureText);
    const widest = values.reduce((most, value) => Math.max(most, measure(value)), 0);
    if (widest === 0) return [];
    const [least = widest, most = widest] = COLUMNS[name].widths?.map((width) => Math.min(width, widest)) ?? [];
    const usual = clamp(findUsualWidth(cells.map(measure)), least, most);
    const isVital = name === sorted || name === "age" || distinguishing.includes(name);
    /** It gives way when titles would get fewer cells than this. */
    const titleWidth = isVital ? TITLE.least : values.length === 1 ? TITLE.most : TITLE.fair;
    const order = distinguishing.includes(name) ? 100 - distinguishing.indexOf(name) : YIELD_ORDER.indexOf(name);
    const style = name === sorted ? {} : COLUMNS[name].style;
    return { name, values, style, width: least, usual, most, titleWidth, order };
  });
}

type Candidate = ReturnType<typeof listCandidates>[number];

function finishColumn({ name, values, width, style }: Candidate): PlannedColumn {
  return { name, width, style, texts: shortenDistinctly(COLUMNS[name].widths ? values : [], width) };
}

function createPlan(
  listing: Listing,
  rowCount: number,
  chosen: readonly ColumnName[] | null,
  width: number,
  now: number,
): ColumnPlan {
  // Folded members count too, so that unfolding moves no column.
  const rows = listing.rows.slice(0, rowCount).flatMap((row) => (row.threadPlace ? [] : listWithMembers(row)));
  const candidates = listCandidates(rows, listing.request, chosen ?? DEFAULT_COLUMNS, now);
  const shortState = width < ROOM_FOR_STATE;
  const stateWidth = rows.some(({ activity }) => activity) ? GAP + (shortState ? 3 : STATE_CELL_WIDTH) : 0;
  const kept = new Set(candidates);
  const split = () => {
    const all = candidates.filter((column) => kept.has(column));
    const start = all.findLastIndex(({ name }) => !isInTail(name)) + 1;
    const sum = (some: typeof all) => some.reduce((total, column) => total + GAP + column.width, 0);
    const [columns, tail] = [all.slice(0, start), all.slice(start)];
    const tailWidth = Math.max(sum(tail), stateWidth);
    return { columns, tail, tailWidth, titleWidth: width - MARGINS - sum(columns) - tailWidth };
  };
  const wanted = Math.min(TITLE.most, findUsualWidth(rows.map(({ session }) => measureText(session.title))));
  const inYieldOrder = candidates.toSorted((a, b) => b.titleWidth - a.titleWidth || a.order - b.order);
  for (const column of inYieldOrder) if (split().titleWidth < Math.min(wanted, column.titleWidth)) kept.delete(column);
  // The agent gives way early so that it displaces no other column, and then takes its room from the titles.
  const agent = candidates.find(({ name, values }) => name === "agent" && values.length > 1);
  if (agent && split().titleWidth - GAP - agent.width >= Math.min(wanted, TITLE.short)) kept.add(agent);
  const widen = (size: "usual" | "most", titleWidth: number) => {
    const growing = [...kept];
    const needs = growing.map((column) => column[size] - column.width);
    const room = split().titleWidth - titleWidth;
    // Each gets at least one cell, so there must be that many.
    const shares = room >= growing.length ? distributeWidths(needs, room) : [];
    for (const [index, column] of growing.entries()) column.width += shares[index] ?? 0;
  };
  widen("usual", Math.min(wanted, Math.max(TITLE.fair, width >> 1)));
  widen("most", wanted + TITLE.spare);

  const { columns, tail, tailWidth, titleWidth } = split();
  const project = candidates.find(({ name }) => name === "project");
  const isProjectLost = project && !kept.has(project) && project.values.length > 1 && width >= ROOM_FOR_PROJECT;
  return {
    columns: columns.map(finishColumn),
    tail: tail.map(finishColumn),
    tailWidth,
    shortState,
    project: isProjectLost ? "prefix" : columns[0] === project && titleWidth < wanted ? "on-change" : "usual",
  };
}

function isInTail(name: ColumnName): boolean {
  return name === "prompts" || name === "age";
}

const plans = createOwnedCache<ColumnPlan>();

/** The plan is made from the first `rowCount` rows, and is cached between frames. */
export function planColumns(...inputs: Parameters<typeof createPlan>): ColumnPlan {
  return plans(inputs[0], inputs, () => createPlan(...inputs));
}

/** A name is dimmed where it repeats the row above, so that colour shows where it changes. */
export function renderCells(row: ListRow, above: ListRow | undefined, plan: ColumnPlan, now: number): Line {
  const renderCell = ({ name, width, texts, style }: PlannedColumn): Line => {
    const value = readCell(name, row, now);
    if (!COLUMNS[name].widths) return [toSpan(value.padStart(GAP + width), style)];
    const repeats = above !== undefined && style !== THEME.agent && readCell(name, above, now) === value;
    return [toSpan(" ".repeat(GAP)), ...fit([toSpan(texts.get(value) ?? "", repeats ? DIM : style)], width)];
  };
  const tail = renderStateCell(row, now, plan.shortState) ?? plan.tail.flatMap(renderCell);
  const padding = toSpan(" ".repeat(Math.max(0, plan.tailWidth - measureLine(tail))));
  const skipsProject = plan.project === "on-change" && above?.project === row.project;
  return [...plan.columns.slice(skipsProject ? 1 : 0).flatMap(renderCell), padding, ...tail, toSpan(" ")];
}
