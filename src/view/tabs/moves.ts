/** What the keys do in a tab. */
import { getOutcome } from "../../model/event.ts";
import { safeText } from "../../model/safe-text.ts";
import { closeDialog } from "../dialogs/open.ts";
import { rowAfterMove } from "../reading/moves.ts";
import { goTo, withTranscript } from "../reading/pages.ts";
import { stepKey } from "../reading/sheet.ts";
import { lineAt, type Spot, walk } from "../reading/viewport.ts";
import { begin, type State, say, type TabCursor } from "../state.ts";
import { hasMatch } from "../transcript/matches.ts";
import type { Direction } from "../widgets/bindings.ts";
import { editorOf } from "../widgets/editor.ts";
import type { Part } from "./content.ts";
import { type TabView, tabViewOf } from "./pane.ts";
import { opensSection, partText } from "./part-lines.ts";
import { withTabs } from "./showing.ts";

type Move<Args extends unknown[]> = (state: State, view: TabView, ...args: Args) => State;

/** An empty tab has no cursor to move. */
function inView<Args extends unknown[]>(move: Move<Args>): (state: State, ...args: Args) => State {
  return (state, ...args) => {
    const view = tabViewOf(state);
    return view ? move(state, view, ...args) : state;
  };
}

function withCursor(state: State, { tab }: TabView, cursor: TabCursor): State {
  return withTabs(state, { cursors: { ...state.tabs.cursors, [tab]: cursor } });
}

function putAt(state: State, view: TabView, spot: Spot, row: number): State {
  return withCursor(state, view, { id: view.parts[spot.index]?.id ?? "", line: spot.line, row });
}

/** Blank lines are passed over. At the last line, the cursor follows a live session. */
function shift(state: State, view: TabView, by: number, rowAfter: (moved: number) => number): State {
  const { sheet, cursor } = view;
  const way = walk(sheet, cursor, by > 0 ? 1 : -1, Math.abs(by) + 1);
  const landing = way[Math.abs(by) - 1];
  const spots = landing && lineAt(sheet, landing).length > 0 ? way.slice(0, Math.abs(by)) : way;
  const spot = spots.at(-1) ?? cursor;
  if (by > 0 && walk(sheet, spot, 1, 1).length === 0) return withCursor(state, view, "end");
  return putAt(state, view, spot, rowAfter(Math.sign(by) * spots.length));
}

export const moveInTab = inView((state, view, direction: Direction) =>
  shift(state, view, direction, (moved) => rowAfterMove(view, moved)),
);

export const scrollTab = inView((state, view, lines: number) => shift(state, view, lines, () => view.row));

export const pageTab = inView((state, { sheet }, pages: number) =>
  scrollTab(state, Math.sign(pages) * Math.max(1, Math.floor((sheet.height - 1) * Math.abs(pages)))),
);

export const goToTabEdge = inView((state, view, direction: Direction) =>
  direction > 0 ? withCursor(state, view, "end") : putAt(state, view, { index: 0, line: 0 }, 0),
);

/** A part that is in view stays where it is; any other comes to the top. */
function goToPart(state: State, view: TabView, index: number, line: "start" | "match" = "start"): State {
  const id = view.parts[index]?.id ?? "";
  const trial = tabViewOf(withCursor(state, view, { id, line, row: 0 }))?.cursor;
  const row = view.spots.findIndex((spot) => spot.index === trial?.index && spot.line === trial.line);
  return withCursor(state, view, { id, line, row: row >= 0 && row < view.sheet.height - 3 ? row : 1 });
}

function seek(
  { parts, cursor }: TabView,
  direction: Direction,
  wanted: (part: Part, index: number) => boolean,
): number {
  const beyond = (part: Part, index: number) => (index - cursor.index) * direction > 0 && wanted(part, index);
  return direction > 0 ? parts.findIndex(beyond) : parts.findLastIndex(beyond);
}

export const jumpInTab = inView((state, view, kind: "section" | "failure", direction: Direction) => {
  const index = seek(view, direction, (part, at) =>
    kind === "section"
      ? opensSection(part, view.parts[at - 1])
      : part.type === "call" && part.step.type === "call" && getOutcome(part.step.result) === "failed",
  );
  return index < 0 ? say(state, `No ${direction > 0 ? "later" : "earlier"} ${kind}`) : goToPart(state, view, index);
});

export const nextInTab = inView((state, view, direction: Direction) => {
  const { find } = state.tabs;
  if (!find) return say(state, "Nothing to find yet: press /");
  const matches = (part: Part) => hasMatch([partText(part)], [find]);
  const next = seek(view, direction, matches);
  const index = next >= 0 ? next : direction > 0 ? view.parts.findIndex(matches) : view.parts.findLastIndex(matches);
  return index < 0 ? say(state, `No match for ${find} in this tab`) : goToPart(state, view, index, "match");
});

export function openTabFind(state: State): State {
  const submit = (next: State, text: string) =>
    nextInTab(withTabs(closeDialog(next), { find: text.trim() || next.tabs.find }), 1);
  const placeholder = state.tabs.find || "text to find";
  return { ...state, dialog: { type: "prompt", title: "Find in this tab", placeholder, editor: editorOf(""), submit } };
}

/** Goes to where the tab says more about the part, or else to its step in the transcript, unfolded. */
export const openPart = inView((state, view) => {
  const { origin, leadsTo, type } = view.part;
  const further = view.parts.findIndex(({ id }) => id === leadsTo);
  if (further >= 0) return withCursor(state, view, { id: leadsTo ?? "", line: "start", row: 0 });
  if (!origin || !state.reader) return say(state, "This item has no single place in the transcript");
  const toggled = new Set(state.transcript.toggled);
  const unfolds = type === "call" || type === "diff" || type === "file" || view.tab === "plan";
  if (unfolds && state.tools !== "full") toggled.add(stepKey(origin.key, origin.number));
  const reader = { ...state.reader, tab: null, cameFrom: view.tab, depth: 0 };
  return goTo(withTranscript({ ...state, reader }, { toggled }), origin.key, {
    step: origin.number,
    line: "start",
    row: 2,
  });
});

/** A second click on a line opens it. */
export const clickInTab = inView((state, view, row: number) => {
  const spot = view.spots[row];
  if (row === view.row) return openPart(state);
  return spot ? putAt(state, view, spot, row) : state;
});

const COPIED: Partial<Record<Part["type"], string>> = { call: "the command", file: "the path", diff: "the diff" };

export const copyPart = inView((state, { part }) =>
  begin(state, { type: "copy", what: COPIED[part.type] ?? "the text", text: safeText(partText(part)) }),
);
