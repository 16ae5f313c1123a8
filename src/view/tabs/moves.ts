/** What the keys do in a tab. */

import { getOutcome } from "../../model/event.ts";
import { closeDialog } from "../dialogs/open.ts";
import { countPageLines, getRowAfterMove } from "../reading/moves.ts";
import { goTo, updateTranscript } from "../reading/pages.ts";
import { followLink } from "../reading/thread-moves.ts";
import { getStepKey } from "../reading/transcript-view.ts";
import { getLineAt, type LinePosition, walkLines } from "../reading/viewport.ts";
import { type BrowserState, getLinks, openPrompt, showMessage, type TabCursor } from "../state.ts";
import { hasMatch } from "../transcript/matches.ts";
import type { Direction } from "../widgets/bindings.ts";
import { getKeyLabel } from "../widgets/bindings.ts";
import type { TabPart } from "./content.ts";
import { getTabView, type TabView } from "./pane.ts";
import { getPartText, opensSection } from "./part-lines.ts";
import { updateTabs } from "./showing.ts";

type Move<Args extends unknown[]> = (state: BrowserState, view: TabView, ...args: Args) => BrowserState;

/** An empty tab has no cursor to move. */
function withTabView<Args extends unknown[]>(move: Move<Args>): (state: BrowserState, ...args: Args) => BrowserState {
  return (state, ...args) => {
    const view = getTabView(state);
    return view ? move(state, view, ...args) : state;
  };
}

function setCursor(state: BrowserState, { tab }: TabView, cursor: TabCursor): BrowserState {
  return updateTabs(state, { cursors: { ...state.tabs.cursors, [tab]: cursor } });
}

function placeCursor(state: BrowserState, view: TabView, position: LinePosition, row: number): BrowserState {
  return setCursor(state, view, { id: view.parts[position.index]?.id ?? "", line: position.line, row });
}

/** Blank lines are passed over. At the last line, the cursor follows a live session. */
function shift(state: BrowserState, view: TabView, by: number, rowAfter: (moved: number) => number): BrowserState {
  const { scrollable, cursor } = view;
  const way = walkLines(scrollable, cursor, by > 0 ? 1 : -1, Math.abs(by) + 1);
  const landing = way[Math.abs(by) - 1];
  const positions = landing && getLineAt(scrollable, landing).length > 0 ? way.slice(0, Math.abs(by)) : way;
  const position = positions.at(-1) ?? cursor;
  if (by > 0 && walkLines(scrollable, position, 1, 1).length === 0) return setCursor(state, view, "end");
  return placeCursor(state, view, position, rowAfter(Math.sign(by) * positions.length));
}

export const moveInTab = withTabView((state, view, direction: Direction) =>
  shift(state, view, direction, (moved) => getRowAfterMove(view, moved)),
);

export const scrollTab = withTabView((state, view, lines: number) => shift(state, view, lines, () => view.row));

export const pageTab = withTabView((state, { scrollable }, pages: number) =>
  scrollTab(state, countPageLines(scrollable.height, pages)),
);

export const goToTabEdge = withTabView((state, view, direction: Direction) =>
  direction > 0 ? setCursor(state, view, "end") : placeCursor(state, view, { index: 0, line: 0 }, 0),
);

/** A part that is in view stays where it is; any other comes to the top. */
function goToPart(state: BrowserState, view: TabView, index: number, line: "start" | "match" = "start"): BrowserState {
  const id = view.parts[index]?.id ?? "";
  const trial = getTabView(setCursor(state, view, { id, line, row: 0 }))?.cursor;
  const row = view.positions.findIndex((position) => position.index === trial?.index && position.line === trial.line);
  return setCursor(state, view, { id, line, row: row >= 0 && row < view.scrollable.height - 3 ? row : 1 });
}

function seek({ parts, cursor }: TabView, direction: Direction, wanted: (part: TabPart, index: number) => boolean) {
  const isCandidate = (part: TabPart, index: number) => (index - cursor.index) * direction > 0 && wanted(part, index);
  return direction > 0 ? parts.findIndex(isCandidate) : parts.findLastIndex(isCandidate);
}

const isFailure = (part: TabPart) =>
  part.type === "call" && part.step.type === "call" && getOutcome(part.step.result) === "failed";

export const jumpTo = (kind: "section" | "failure") =>
  withTabView((state, view, direction: Direction) => {
    const isTarget = (part: TabPart, at: number) =>
      kind === "section" ? opensSection(part, view.parts[at - 1]) : isFailure(part);
    const index = seek(view, direction, isTarget);
    if (index >= 0) return goToPart(state, view, index);
    return showMessage(state, `No ${direction > 0 ? "later" : "earlier"} ${kind}`);
  });

export const findNextInTab = withTabView((state, view, direction: Direction) => {
  const { find } = state.tabs;
  if (!find) return showMessage(state, `Nothing to find yet: press ${getKeyLabel(state, "reader.find")}`);
  const matches = (part: TabPart) => hasMatch([getPartText(part)], [find]);
  const next = seek(view, direction, matches);
  const index = next >= 0 ? next : direction > 0 ? view.parts.findIndex(matches) : view.parts.findLastIndex(matches);
  return index < 0 ? showMessage(state, `No match for ${find} in this tab`) : goToPart(state, view, index, "match");
});

export function openTabFind(state: BrowserState): BrowserState {
  const submit = (next: BrowserState, text: string) =>
    findNextInTab(updateTabs(closeDialog(next), { find: text.trim() || next.tabs.find }), 1);
  return openPrompt(state, { title: "Find in this tab", placeholder: state.tabs.find || "text to find", submit });
}

/** Goes to where the tab says more about the part, or else to its step in the transcript, unfolded. */
export const openPart = withTabView((state, view) => {
  const { origin, leadsTo, type } = view.part;
  const further = view.parts.findIndex(({ id }) => id === leadsTo);
  if (further >= 0) return setCursor(state, view, { id: leadsTo ?? "", line: "start", row: 0 });
  if (!origin || !state.reader) return showMessage(state, "This item has no single place in the transcript");
  const link = getLinks(state).find(({ row }) => row.session.key === origin.key);
  if (link) return followLink(state, link);
  const toggled = new Set(state.transcript.toggled);
  const unfolds = type === "call" || type === "diff" || type === "file" || view.tab === "plan";
  if (unfolds && state.tools !== "full") toggled.add(getStepKey(origin.key, origin.number));
  const reader = { ...state.reader, tab: null, cameFrom: view.tab, depth: 0 };
  const next = updateTranscript({ ...state, reader }, { toggled });
  return goTo(next, origin.key, { step: origin.number, line: "start", row: 2 });
});

/** A second click on a line opens it. */
export const clickInTab = withTabView((state, view, row: number) => {
  const position = view.positions[row];
  if (row === view.row) return openPart(state);
  return position ? placeCursor(state, view, position, row) : state;
});
