/** Arranges the actions in columns, and searches them. */
import { formatNumber, pluralize } from "../../model/amounts.ts";
import { fit, type Line, measureLine, toSpan } from "../../model/line.ts";
import { countTargets } from "../list/checked.ts";
import { type BrowserState, type Choice, type DialogOfType, getCurrentRow } from "../state.ts";
import { getDirectKey, getPanelKey } from "../widgets/bindings.ts";
import { BOLD, DIM, HEADING, renderItem, SPACE, THEME } from "../widgets/theme.ts";
import { clamp } from "../widgets/window.ts";
import {
  ACTION_KINDS,
  type ActionKind,
  explainDisabled,
  getActionLabel,
  getColumn,
  MENU_ACTIONS,
  type MenuAction,
  runAction,
} from "./actions.ts";
import { openChoiceList } from "./open.ts";

const COLUMN_CELLS = { least: 23, most: 38 };

/** An index of `MENU_ACTIONS`, the heading of a group, or a gap. */
type Cell = number | ActionKind | null;

export function openActions(state: BrowserState): BrowserState {
  const index = countTargets(state) > 0 ? MENU_ACTIONS.findIndex(({ on }) => on === "batch") : 0;
  return { ...state, dialog: { type: "actions", row: getCurrentRow(state), index } };
}

/** Each group has a column of its own where there is room. */
function layOutActions(width: number): Cell[][] {
  const count = clamp(Math.floor(width / COLUMN_CELLS.least), 1, ACTION_KINDS.length);
  const listCells = (group: ActionKind): Cell[] => [
    null,
    group,
    ...MENU_ACTIONS.flatMap((action, index) => (getColumn(action) === group ? index : [])),
  ];
  return Array.from({ length: count }, (_, column) =>
    ACTION_KINDS.filter((_, place) => Math.floor((place * count) / ACTION_KINDS.length) === column)
      .flatMap(listCells)
      .slice(1),
  );
}

function renderHeading(state: BrowserState, group: ActionKind): Line {
  const count = countTargets(state);
  if (group === "view") return [SPACE, toSpan("List and screen", BOLD)];
  if (group === "session") return [SPACE, toSpan(count > 0 ? "Selected row only" : "Open", BOLD)];
  return [SPACE, count > 0 ? toSpan(`${formatNumber(count)} marked`, THEME.marked) : toSpan("Manage", BOLD)];
}

/** Shares out the spare cells evenly, or takes the missing ones from the widest columns. */
function fitWidths(wanted: readonly number[], width: number): number[] {
  const widths = [...wanted];
  let spare = width - widths.reduce((sum, each) => sum + each, 0);
  for (; spare < 0; spare++) widths.splice(widths.indexOf(Math.max(...widths)), 1, Math.max(...widths) - 1);
  return widths.map((each) => Math.max(each, Math.min(each + Math.floor(spare / widths.length), COLUMN_CELLS.most)));
}

export function renderActions(state: BrowserState, { row, index: selected }: DialogOfType<"actions">, width: number) {
  const renderAction = (action: MenuAction): Line => {
    const disabled = explainDisabled(state, action, row) !== null;
    const setting = action.on === "view" ? action.describeSetting?.(state) : undefined;
    const direct = getDirectKey(state, action.name);
    return [
      toSpan(`${getPanelKey(state, action.name).padEnd(1)} `, disabled ? DIM : HEADING),
      toSpan(getActionLabel(state, action), disabled ? DIM : undefined),
      ...(setting ? [toSpan(": "), toSpan(setting, BOLD)] : []),
      ...(direct ? [toSpan(`  ${direct}`, disabled ? DIM : HEADING)] : []),
    ];
  };
  const texts = MENU_ACTIONS.map(renderAction);
  const columns = layOutActions(width);
  const measureCell = (cell: Cell) => (typeof cell === "number" ? measureLine(texts[cell] ?? []) + 2 : 0);
  const widths = fitWidths(
    columns.map((cells) => Math.max(...cells.map(measureCell))),
    width,
  );
  const renderCell = (cell: Cell | undefined, cells: number): Line =>
    typeof cell === "number"
      ? renderItem(texts[cell] ?? [], cell === selected, cells)
      : fit(cell ? renderHeading(state, cell) : [], cells);
  const height = Math.max(...columns.map((cells) => cells.length));
  const count = countTargets(state);
  return {
    title: count > 0 ? pluralize(count, "marked session") : row?.session.title || "Actions",
    lines: Array.from({ length: height }, (_, line) =>
      columns.flatMap((cells, column) => renderCell(cells[line], widths[column] ?? 0)),
    ),
    focus: Math.max(...columns.map((cells) => cells.indexOf(selected))),
    findItemAt(x: number, line: number) {
      const owners = columns.flatMap((cells, column) => Array<Cell | undefined>(widths[column] ?? 0).fill(cells[line]));
      const cell = owners[x];
      return typeof cell === "number" ? cell : undefined;
    },
  };
}

/** The action beside this one in the next column, or the nearest above that place. */
export function findActionBeside(index: number, direction: number, width: number): number {
  const columns = layOutActions(width);
  const from = columns.findIndex((cells) => cells.includes(index));
  const above = columns[from + direction]?.slice(0, (columns[from]?.indexOf(index) ?? 0) + 1);
  return above?.findLast((cell) => typeof cell === "number") ?? index;
}

/** A disabled action leads back to the panel, which says why. */
export function openActionSearch(state: BrowserState): BrowserState {
  const { dialog } = state;
  if (dialog?.type !== "actions") return state;
  const count = countTargets(state);
  const choices = MENU_ACTIONS.map((action, index): Choice => {
    const setting = action.on === "view" ? action.describeSetting?.(state) : undefined;
    const scope =
      count === 0 || action.on === "view"
        ? ""
        : action.on === "batch"
          ? `${formatNumber(count)} marked`
          : "selected row";
    return {
      label: `${getActionLabel(state, action)}${setting ? `: ${setting}` : ""}${scope && ` (${scope})`}`,
      keywords: `${action.name.replace(/^\w+\./, "")} ${action.keywords ?? ""}`,
      note: getPanelKey(state, action.name),
      disabled: explainDisabled(state, action, dialog.row),
      run: (next) => runAction(next, dialog, index),
    };
  });
  return openChoiceList(state, "Find an action", choices, { ranked: true });
}
