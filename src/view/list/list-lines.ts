import { type Line, restyle } from "../../model/line.ts";
import { createOwnedCache } from "../../model/memoize.ts";
import { type BrowserState, getLayout } from "../state.ts";
import { DIM, renderRule, THEME, toSafeSpan } from "../widgets/theme.ts";
import { planColumns, renderCells } from "./columns.ts";
import { drawBranches } from "./folding.ts";
import { getGroupHeading, mapLinesToRows, renderQueryNotes } from "./groups.ts";
import { isOnTop } from "./order.ts";
import { renderRow } from "./row-lines.ts";

/** In a list this long, a mark that every row has is left out. */
const MANY_ROWS = 10;

/** Most rows are the same from one frame to the next. */
const renderedRows = createOwnedCache<Line[]>();

export function renderList(state: BrowserState): Line[] {
  const { listing, selection, now, checked } = state;
  if (!listing) return [];
  const { rows } = listing;
  const { width } = getLayout(state).list;
  const visible = [...new Set(mapLinesToRows(state))];
  // Columns must stay put while rows scroll, and also while a search adds rows below its first page.
  const planned = listing.ranked && selection.top === 0 ? visible.length : rows.length;
  const plan = planColumns(listing, planned, state.context.settings.browser.columns, width, now);
  const allGone = rows.length >= MANY_ROWS && rows.every(({ folderGone }) => folderGone);
  const lines = visible.flatMap((index) => {
    const row = rows[index];
    if (!row) return [];
    const isFirst = index === selection.top;
    const group = getGroupHeading(state, index, isFirst);
    const style = listing.request.byProject && !isOnTop(row.group) ? THEME.project : DIM;
    const heading = group === null ? [] : [renderRule(width, [toSafeSpan(group, style)])];
    const options = {
      width,
      now,
      allGone,
      isChecked: checked.has(row.session.key),
      namesProject:
        row.project !== "" &&
        (listing.request.byProject ? isOnTop(row.group) : plan.project === "prefix") &&
        !row.inCurrentProject &&
        !row.threadPlace,
      branches: drawBranches(rows, index),
      isOpen: rows[index + 1]?.threadPlace !== undefined,
    };
    const above = isFirst || group !== null ? undefined : rows[index - 1];
    const isSelected = index === selection.index;
    const render = () => renderRow(row, isSelected, { ...options, cells: renderCells(row, above, plan, now) });
    return [...heading, ...renderedRows(row, [isSelected, above, plan, ...Object.values(options)], render)];
  });
  const all = [...renderQueryNotes(state), ...lines];
  return state.lagging ? all.map((line) => restyle(line, { dim: true, bold: false })) : all;
}
