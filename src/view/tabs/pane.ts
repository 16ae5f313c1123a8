/** The tab in front, as it is on screen. Only the parts in view get drawn. */

import { type Line, lineWidth, span } from "../../model/line.ts";
import { lastName } from "../../model/paths.ts";
import { lineAt, type Sheet, type Spot, type Viewport, viewportOf, walk } from "../reading/viewport.ts";
import { type Anchor, layout, type State } from "../state.ts";
import { wrap } from "../transcript/wrap.ts";
import { BOLD, DIM, ERROR, HEADING, indent, item, SPACE, safe } from "../widgets/theme.ts";
import type { Part, Tab } from "./content.ts";
import { labelCells, partLines } from "./part-lines.ts";
import { contentOf } from "./showing.ts";

export type TabView = Viewport & Readonly<{ tab: Tab; parts: readonly Part[]; sheet: Sheet; cursor: Spot; part: Part }>;

const EMPTY: Readonly<Record<Tab, readonly [what: string, why: string]>> = {
  changes: ["No files changed", "Its edit tools changed nothing. Tab 3 has what it did in the shell."],
  commands: ["No commands", "This session ran nothing in a shell."],
  plan: ["No plan", "This session wrote no plan and kept no checklist."],
  summary: ["No summary", "This session is empty."],
};

/** Text that runs over many lines has a mark at the cursor. The rest are items of a list, and have a bar. */
const RUNNING: readonly Part["type"][] = ["diff", "markdown", "note", "heading", "cause"];

const measured = new WeakMap<readonly Part[], readonly Readonly<{ number: number; labelCells: number }>[]>();

function sheetOf(state: State, parts: readonly Part[]): Sheet {
  const { width, height } = layout(state).body;
  const options = {
    width: Math.max(8, width - 2),
    needles: state.tabs.find ? [state.tabs.find] : [],
    highlight: state.highlight,
    openHint: false,
    home: state.context.host.home,
    cwd: state.reader?.row.session.cwd ?? null,
    now: state.now,
  };
  const steps = measured.get(parts) ?? labelCells(parts).map((cells, number) => ({ number, labelCells: cells }));
  measured.set(parts, steps);
  const draw = (index: number) =>
    parts[index] &&
    partLines(parts[index], parts[index - 1], { ...options, labelCells: steps[index]?.labelCells ?? 0 });
  return { steps, width: options.width, height, draw };
}

function anchorOf(state: State, tab: Tab, parts: readonly Part[]): Anchor {
  const cursor = state.tabs.cursors[tab];
  if (cursor === "end") return cursor;
  const step = cursor ? parts.findIndex(({ id }) => id === cursor.id) : -1;
  if (cursor && step >= 0) return { ...cursor, step };
  const first = parts.findIndex(({ type }) => type !== "heading" && type !== "cause" && type !== "note");
  return { step: Math.max(0, first), line: "start", row: state.size.rows };
}

/** Null until the content has come, and for a tab with nothing in it. */
export function tabViewOf(state: State): TabView | null {
  const content = contentOf(state);
  if (!content) return null;
  const { parts, request } = content;
  const sheet = sheetOf(state, parts);
  const viewport = viewportOf(sheet, anchorOf(state, request.tab, parts));
  const cursor = viewport.spots[viewport.row];
  const part = cursor && parts[cursor.index];
  return part ? { ...viewport, tab: request.tab, parts, sheet, cursor, part } : null;
}

/** How far down the cursor is. Nothing if the whole tab is in view. */
export function tabPosition({ sheet, spots, cursor, parts }: TabView): string {
  const more = (edge: Spot | undefined, direction: 1 | -1) => edge && walk(sheet, edge, direction, 1).length > 0;
  if (!more(spots.at(-1), 1)) return more(spots[0], -1) ? "end" : "";
  return `${Math.floor((100 * cursor.index) / parts.length)}%`;
}

/** The file whose diffs the cursor is in, since its heading may have scrolled away. */
export function fileAtCursor({ parts, cursor }: TabView): string {
  const part = parts.findLast(({ type }, index) => type === "file" && index <= cursor.index);
  return part?.type === "file" && part.as === "opening" ? lastName(part.file.movedTo ?? part.file.path) : "";
}

function centred(state: State, texts: readonly Line[]): Line[] {
  const { width, height } = layout(state).body;
  const lines = texts.flatMap((text) => wrap(text, Math.min(56, width - 4)));
  const margin = (line: Line) => span(" ".repeat(Math.max(0, width - lineWidth(line)) >> 1));
  const above = Array.from({ length: Math.max(0, Math.floor((height - lines.length) / 3)) }, (): Line => []);
  return [...above, ...lines.map((line) => [margin(line), ...line])];
}

export function tabPane(state: State, tab: Tab, view: TabView | null): Line[] {
  const { width } = layout(state).body;
  const { failure } = state.tabs;
  if (failure !== null) return indent(wrap([safe(failure, ERROR)], width - 2));
  if (!contentOf(state)) return [[span(" Reading…", DIM)]];
  if (!view) return centred(state, [[span(EMPTY[tab][0], BOLD)], [span(EMPTY[tab][1], DIM)]]);
  const running = RUNNING.includes(view.part.type);
  return view.spots.map((spot, row) => {
    const line = lineAt(view.sheet, spot);
    if (row !== view.row) return [SPACE, ...line];
    return running || line.length === 0 ? [span("▌", HEADING), ...line] : item(line, true, width);
  });
}
