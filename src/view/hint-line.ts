/** The bottom line: the keys that matter now, as many as fit. */

import type { ActionName } from "../config/default-keys.ts";
import { type Line, measureLine, toSpan } from "../model/line.ts";
import { asksAboutQuota } from "./dialogs/quota.ts";
import { explainLaunchRefusal } from "./launching.ts";
import { getCompletion } from "./list/completion.ts";
import { getEmptyReason } from "./list/empty-lines.ts";
import { foldsByArrow } from "./list/folding.ts";
import { isOnCode } from "./reading/copying.ts";
import { isInSubagent } from "./reading/reader.ts";
import { type BrowserState, type DialogState, getCurrentRow, getLayout, getLinks } from "./state.ts";
import type { TabPart } from "./tabs/content.ts";
import { getTabView } from "./tabs/pane.ts";
import { getTabAction, TAB_ORDER } from "./tabs/showing.ts";
import { getShownVersion } from "./tabs/versions.ts";
import { findKeyLabel } from "./widgets/bindings.ts";
import { DIM, HEADING, SPACE } from "./widgets/theme.ts";

/** Those of the highest rank are dropped first. */
export type Hint = readonly [action: ActionName | readonly ActionName[], meaning: string, rank: number];

const CLOSE: Hint = ["dialog.close", "back", 0];
const BACK: Hint = ["reader.back", "back", 0];
const QUIT: Hint = ["list.quit", "quit", 3];
const ACTIONS: Hint = ["list.actions", "actions", 2];
const MATCHES: Hint = [["reader.next_match", "reader.previous_match"], "match", 2];
const PROMPTS: readonly ActionName[] = ["reader.next_prompt", "reader.previous_prompt"];
const VERSIONS: readonly ActionName[] = ["reader.previous_version", "reader.next_version"];
const TABS = TAB_ORDER.map(getTabAction);
const MOVES: readonly ActionName[] = ["dialog.up", "dialog.down"];

const includeIf = (condition: unknown, hint: Hint): Hint[] => (condition ? [hint] : []);

function listEnterHints(state: BrowserState, rank: number): Hint[] {
  const row = getCurrentRow(state);
  if (!row) return [];
  const accept = state.reader ? "reader.accept" : "list.accept";
  if (state.picking) return [[accept, state.picking.verb, rank]];
  if (row.live?.pane) return [[accept, "go to it", rank]];
  if (asksAboutQuota(state, row)) return [[accept, "options", rank]];
  return includeIf(explainLaunchRefusal(state, row, "resume") === null, [accept, "resume", rank]);
}

function listDialogHints(dialog: DialogState): Hint[] {
  if (dialog.type === "text-page") return [[MOVES, "scroll", 1], ["reader.page_down", "page", 2], CLOSE];
  if (dialog.type === "prompt")
    return [["dialog.accept", "accept", 0], ...includeIf(dialog.folders, ["dialog.complete", "complete", 1]), CLOSE];
  return [
    ["dialog.accept", "choose", 0],
    [MOVES, "move", 1],
    ...includeIf(dialog.type === "actions", ["dialog.search", "search", 1]),
    CLOSE,
  ];
}

const SECTIONS = { changes: "file", commands: "prompt", plan: "section", summary: "section" };

const SELECTING: readonly Hint[] = [
  [["reader.up", "reader.down"], "extend", 2],
  ["reader.copy", "copy lines", 0],
  ["reader.back", "cancel", 1],
];

function listLinkHints(state: BrowserState): Hint[] {
  const has = (wanted: number) => getLinks(state).some(({ direction }) => direction === wanted);
  return [
    ...includeIf(has(-1), ["reader.origin", "origin", 2]),
    ...includeIf(has(1), ["reader.continuation", "continuation", 2]),
  ];
}

function describeOpening(state: BrowserState, { type, origin, leadsTo }: TabPart): string {
  if (type === "node" || getLinks(state).some(({ row }) => row.session.key === origin?.key)) return "open";
  return leadsTo ? "its diffs" : "in transcript";
}

function listTabHints(state: BrowserState): Hint[] {
  const view = getTabView(state);
  const version = getShownVersion(state);
  if (version)
    return [
      [VERSIONS, "version", 1],
      ...includeIf(version.text !== null, ["reader.copy", view?.part.type === "diff" ? "copy diff" : "copy", 2]),
      ...includeIf(version.text !== null, ["reader.save_version", "save", 2]),
      ...includeIf(view?.part.origin, ["reader.open", "in transcript", 4]),
      state.tabs.find ? MATCHES : ["reader.find", "find", 5],
      ["reader.help", "help", 3],
      BACK,
    ];
  return [
    ...includeIf(view?.part.origin, ["reader.open", view ? describeOpening(state, view.part) : "", 1]),
    ...includeIf(view, [PROMPTS, view ? SECTIONS[view.tab] : "", 3]),
    ...includeIf(view?.tab === "changes", [VERSIONS, "versions", 4]),
    ...includeIf(view?.tab === "commands", ["reader.next_failure", "failure", 4]),
    ...includeIf(view, state.tabs.find ? MATCHES : ["reader.find", "find", 5]),
    ...includeIf(view, isOnCode(state) ? ["reader.copy", "copy code", 1] : ["reader.copy", "copy", 7]),
    ...includeIf(view, ["reader.select", "select", 7]),
    ...listLinkHints(state),
    [TABS, "tab", getLayout(state).ruled ? 8 : 1],
    [["reader.next_session", "reader.previous_session"], "session", 6],
    ...listEnterHints(state, 2),
    ["reader.help", "help", 2],
    BACK,
  ];
}

function listReaderHints(state: BrowserState): readonly Hint[] {
  if (state.reader?.selection) return SELECTING;
  if (state.reader?.tab) return listTabHints(state);
  const onCode = isOnCode(state);
  const hasCode = state.transcript.shown?.page.analysis?.codeSteps.length;
  return [
    ...includeIf(state.transcript.matches?.places.length, MATCHES),
    ...includeIf(onCode, ["reader.copy", "copy code", 1]),
    ...listLinkHints(state),
    [PROMPTS, "prompt", 3],
    ...includeIf(hasCode, [["reader.next_code", "reader.previous_code"], "code", onCode ? 2 : 3]),
    ["reader.next_failure", "failure", 5],
    ["reader.next_change", "change", 7],
    ["reader.open", "open", 3],
    ...includeIf(isInSubagent(state), ["reader.parent", "parent", 2]),
    ["reader.select", "select", 4],
    ["reader.fork", "fork here", 7],
    ["reader.tool_calls", "tools", 8],
    ["reader.find", "find", 2],
    ...listEnterHints(state, 1),
    ["reader.actions", "actions", 6],
    ["reader.help", "help", 1],
    state.reader?.cameFrom && !state.reader.depth ? ["reader.back", state.reader.cameFrom, 0] : BACK,
  ];
}

function listSessionListHints(state: BrowserState): Hint[] {
  const { listing, status, request, editor } = state;
  const completing = getCompletion(state) !== null;
  const row = getCurrentRow(state);
  if (getEmptyReason(state) === "no-sessions") return [["list.accept", "look around a demo history", 0], QUIT];
  return [
    ...listEnterHints(state, 0),
    ...includeIf(!row && listing?.suggestions.length, ["list.accept", "apply", 0]),
    ...includeIf(row || completing, ["list.read", completing ? "complete" : "read", 1]),
    ...includeIf(!row && editor.text, ["search.cut_to_start", "clear", 1]),
    ...includeIf(row?.hit && getLayout(state).preview, ["list.next_match", "next match", 4]),
    ...includeIf(foldsByArrow(state, 1), ["search.right", "unfold", 3]),
    ...includeIf(foldsByArrow(state, -1), ["search.left", "fold", 3]),
    ...includeIf(row && status?.project, [
      "list.scope",
      request.scope === "project" ? "everywhere" : "project first",
      5,
    ]),
    ...includeIf(row && !state.picking, ["list.mark", "mark", state.checked.size > 0 ? 1 : 5]),
    ACTIONS,
    ["list.help", "help", 6],
    state.checked.size > 0 ? ["list.quit", "clear marks", 3] : QUIT,
  ];
}

/** `n/N`, `↑↓`, `⇧↑↓` or `1-5`. */
function joinLabels(labels: readonly string[]): string {
  const joined = labels.join("/").replace(/^(⇧?)↑\/\1↓$/, "$1↑↓");
  return joined === "1/2/3/4/5" ? "1-5" : joined;
}

type LabelledHint = readonly [key: string, meaning: string, rank: number];

function renderHints(hints: readonly LabelledHint[], gap: string): Line {
  const parts = hints.flatMap(([key, meaning]) => [toSpan(gap), toSpan(key, HEADING), toSpan(` ${meaning}`, DIM)]);
  return [SPACE, ...parts.slice(1)];
}

export function fitHints(all: readonly Hint[], state: Pick<BrowserState, "keys" | "size">): Line {
  const { columns } = state.size;
  const gap = columns >= 100 ? "   " : "  ";
  let hints = all.flatMap(([names, meaning, rank]): LabelledHint[] => {
    const label = joinLabels([names].flat().flatMap((name) => findKeyLabel(state, name) ?? []));
    return label ? [[label, meaning, rank]] : [];
  });
  while (hints.length > 1 && measureLine(renderHints(hints, gap)) >= columns) {
    const least = hints.reduce((worst, hint) => (hint[2] >= worst[2] ? hint : worst));
    hints = hints.filter((hint) => hint !== least);
  }
  return renderHints(hints, gap);
}

export function renderHintLine(state: BrowserState): Line {
  if (state.dialog) return fitHints(listDialogHints(state.dialog), state);
  return fitHints(state.reader ? listReaderHints(state) : listSessionListHints(state), state);
}
