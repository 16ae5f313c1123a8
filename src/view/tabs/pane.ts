/** The tab in front, as it is on screen. Only the parts in view get drawn. */

import { type Line, measureLine, toSpan } from "../../model/line.ts";
import { getBaseName } from "../../model/paths.ts";
import { describePendingCall } from "../list/live-cells.ts";
import { renderWithCursor } from "../reading/cursor-lines.ts";
import {
  computeViewport,
  getLineAt,
  type LinePosition,
  type ScrollContent,
  type Viewport,
  walkLines,
} from "../reading/viewport.ts";
import { type Anchor, type BrowserState, getLayout } from "../state.ts";
import { wrap } from "../transcript/wrap.ts";
import { BOLD, DIM, ERROR, indent, renderItem, toSafeSpan } from "../widgets/theme.ts";
import type { Tab, TabPart } from "./content.ts";
import { measureLabels, renderPart } from "./part-lines.ts";
import { getTabContent } from "./showing.ts";

export type TabView = Viewport & Readonly<{ tab: Tab; parts: readonly TabPart[]; part: TabPart }>;

const EMPTY: Readonly<Record<Tab, readonly [what: string, why: string]>> = {
  changes: ["No files changed", "Its edit tools changed nothing. The Commands tab has what it did in the shell."],
  commands: ["No commands", "This session ran nothing in a shell."],
  plan: ["No plan", "This session wrote no plan and kept no checklist."],
  summary: ["No summary", "This session is empty."],
};

/** Text that runs over many lines has a mark at the cursor. The rest are items of a list, and have a bar. */
const PROSE_PARTS: readonly TabPart["type"][] = ["diff", "source", "version", "markdown", "note", "heading", "cause"];

const measured = new WeakMap<readonly TabPart[], readonly Readonly<{ number: number; labelCells: number }>[]>();

function createScrollContent(state: BrowserState, parts: readonly TabPart[]): ScrollContent {
  const { width, height } = getLayout(state).body;
  const options = {
    width: Math.max(8, width - 2),
    needles: state.tabs.find ? [state.tabs.find] : [],
    highlight: state.highlight,
    openKey: null,
    home: state.context.host.home,
    cwd: state.reader?.row.session.cwd ?? null,
    now: state.now,
  };
  const steps = measured.get(parts) ?? measureLabels(parts).map((cells, number) => ({ number, labelCells: cells }));
  measured.set(parts, steps);
  const draw = (index: number) => {
    const part = parts[index];
    const pending = part?.type === "call" ? describePendingCall(state.reader?.row, part.step) : undefined;
    return (
      part && renderPart(part, parts[index - 1], { ...options, pending, labelCells: steps[index]?.labelCells ?? 0 })
    );
  };
  return { steps, width: options.width, height, draw };
}

function getAnchor(state: BrowserState, tab: Tab, parts: readonly TabPart[]): Anchor {
  const cursor = state.tabs.cursors[tab];
  if (cursor === "end") return cursor;
  const step = cursor ? parts.findIndex(({ id }) => id === cursor.id) : -1;
  if (cursor && step >= 0) return { ...cursor, step };
  const first = parts.findIndex(({ type }) => type !== "heading" && type !== "cause" && type !== "note");
  return { step: Math.max(0, first), line: "start", row: state.size.rows };
}

/** Null until the content has come, and for a tab with nothing in it. */
export function getTabView(state: BrowserState): TabView | null {
  const content = getTabContent(state);
  if (!content) return null;
  const { parts, request } = content;
  const viewport = computeViewport(createScrollContent(state, parts), getAnchor(state, request.tab, parts));
  const part = viewport && parts[viewport.cursor.index];
  return part ? { ...viewport, tab: request.tab, parts, part } : null;
}

/** How far down the cursor is. Nothing if the whole tab is in view. */
export function formatTabPosition({ scrollable, positions, cursor, parts }: TabView): string {
  const hasMore = (edge: LinePosition | undefined, direction: 1 | -1) =>
    edge && walkLines(scrollable, edge, direction, 1).length > 0;
  if (!hasMore(positions.at(-1), 1)) return hasMore(positions[0], -1) ? "end" : "";
  return `${Math.floor((100 * cursor.index) / parts.length)}%`;
}

/** The file whose diffs the cursor is in, since its heading may have scrolled away. */
export function getFileAtCursor({ parts, cursor }: TabView): string {
  const [first] = parts;
  if (first?.type === "version") return `${getBaseName(first.path)}@${first.number}`;
  const part = parts.findLast(({ type }, index) => type === "file" && index <= cursor.index);
  return part?.type === "file" && part.as === "opening" ? getBaseName(part.file.movedTo ?? part.file.path) : "";
}

function renderCentred(state: BrowserState, texts: readonly Line[]): Line[] {
  const { width, height } = getLayout(state).body;
  const lines = texts.flatMap((text) => wrap(text, Math.min(56, width - 4)));
  const renderMargin = (line: Line) => toSpan(" ".repeat(Math.max(0, width - measureLine(line)) >> 1));
  const above = Array.from({ length: Math.max(0, Math.floor((height - lines.length) / 3)) }, (): Line => []);
  return [...above, ...lines.map((line) => [renderMargin(line), ...line])];
}

export function renderTabPane(state: BrowserState, tab: Tab, view: TabView | null): Line[] {
  const { width } = getLayout(state).body;
  const { failure } = state.tabs;
  if (failure !== null) return indent(wrap([toSafeSpan(failure, ERROR)], width - 2));
  if (!getTabContent(state)) return [[toSpan(" Reading…", DIM)]];
  if (!view) return renderCentred(state, [[toSpan(EMPTY[tab][0], BOLD)], [toSpan(EMPTY[tab][1], DIM)]]);
  const selection = state.reader?.selection;
  const lines = renderWithCursor(view, selection);
  const line = getLineAt(view.scrollable, view.cursor);
  const isItem = !selection && !PROSE_PARTS.includes(view.part.type) && line.length > 0;
  return isItem ? lines.with(view.row, renderItem(line, true, width)) : lines;
}
