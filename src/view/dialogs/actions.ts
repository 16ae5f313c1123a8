/** The panel under Ctrl-X. */

import type { LaunchRequest } from "../../history/launch.ts";
import { ONLY_PROMPTS_LEFT } from "../../model/session.ts";
import { openForget, openRename, restore, toggleHidden, togglePin, undoHiding, whyUnchangeable } from "../changing.ts";
import { attemptAt, copyCommand, NOT_WHILE_PICKING, refusalOf, start } from "../launching.ts";
import { withRequest } from "../list/listing.ts";
import type { Row } from "../protocol.ts";
import { openReader } from "../reading/reader.ts";
import { begin, type DialogOf, type State, say } from "../state.ts";
import { showTab } from "../tabs/showing.ts";
import { openExport } from "./export.ts";
import { findAgents, whyNoHandoff } from "./handoff.ts";
import { closeDialog, openArguments, openHelp, openSheet } from "./open.ts";

type SessionAction = Readonly<{
  on: "session";
  /** Returns why the action is disabled, or null if it is available. */
  barred?(state: State, row: Row): string | null;
  run(state: State, row: Row): State;
}>;
type ViewAction = Readonly<{
  on: "view";
  barred?(state: State): string | null;
  setting?(state: State): string;
  run(state: State): State;
}>;

export type Action = Readonly<{ key: string; label: string }> & (SessionAction | ViewAction);

/** The terminal, and standard output, belong to the command that asked for a session. */
const takesTerminal = (mode: LaunchRequest["mode"]) => (state: State, row: Row) =>
  state.picking ? NOT_WHILE_PICKING : refusalOf(state, row, mode);
const onOff = (on: boolean) => (on ? "on" : "off");

export const ACTIONS: readonly Action[] = [
  {
    key: "f",
    label: "fork and resume",
    on: "session",
    barred: takesTerminal("fork"),
    run: (state, row) => start(state, attemptAt(row, { mode: "fork" })),
  },
  { key: "a", label: "resume with arguments…", on: "session", barred: takesTerminal("resume"), run: openArguments },
  {
    key: "w",
    label: "resume in a tmux window",
    on: "session",
    barred: (state, row) => (state.tmux ? refusalOf(state, row, "resume") : "ah is not running inside tmux."),
    run: (state, row) => start(state, attemptAt(row, { mode: "resume" }, "window")),
  },
  {
    key: "n",
    label: "new session in its folder",
    on: "session",
    barred: takesTerminal("new"),
    run: (state, row) => start(state, attemptAt(row, { mode: "new" })),
  },
  { key: "h", label: "hand off to…", on: "session", barred: whyNoHandoff, run: findAgents },
  {
    key: "y",
    label: "copy resume command",
    on: "session",
    barred: (state, row) => refusalOf(state, row, "resume"),
    run: (state, row) => copyCommand(state, attemptAt(row, { mode: "resume" })),
  },
  {
    key: "i",
    label: "copy session id",
    on: "session",
    run: (state, row) => begin(state, { type: "copy", what: "the session id", text: row.session.id }),
  },
  { key: "e", label: "export Markdown…", on: "session", barred: whyUnchangeable, run: openExport },
  {
    key: "o",
    label: "open in the pager",
    on: "session",
    barred: (state) => (state.pager ? null : "No pager was found. Install less, or set PAGER."),
    run: (state, row) => begin(state, { type: "pager", key: row.session.key }),
  },
  {
    key: "l",
    label: "files it changed",
    on: "session",
    run: (state, row) => showTab(openReader(state, row), "changes"),
  },
  {
    key: "d",
    label: "details, tokens",
    on: "session",
    run: (state, row) => showTab(openReader(state, row), "summary"),
  },
  { key: "p", label: "pin / unpin", on: "session", barred: whyUnchangeable, run: togglePin },
  { key: "r", label: "rename…", on: "session", barred: whyUnchangeable, run: openRename },
  { key: "x", label: "hide / unhide", on: "session", barred: whyUnchangeable, run: toggleHidden },
  {
    key: "R",
    label: "restore from ah's copy",
    on: "session",
    barred: (state, row) =>
      whyUnchangeable(state, row) ??
      (row.session.kept ? null : row.session.promptsOnly ? ONLY_PROMPTS_LEFT : "Its agent still has this session."),
    run: restore,
  },
  {
    key: "F",
    label: "forget…",
    on: "session",
    barred: (state, row) => (state.picking ? NOT_WHILE_PICKING : whyUnchangeable(state, row)),
    run: openForget,
  },
  {
    key: "s",
    label: "sort",
    on: "view",
    setting: (state) => state.request.sort,
    run: (state) => withRequest(state, { sort: state.request.sort === "best" ? "newest" : "best" }),
  },
  {
    key: "=",
    label: "require every word",
    on: "view",
    setting: (state) => onOff(state.request.exact),
    run: (state) => withRequest(state, { exact: !state.request.exact }),
  },
  {
    key: "z",
    label: "automated, hidden",
    on: "view",
    setting: (state) => (state.request.showAll ? "shown" : "folded"),
    run: (state) => withRequest(state, { showAll: !state.request.showAll }),
  },
  {
    key: "u",
    label: "undo hiding",
    on: "view",
    barred: (state) =>
      state.justHidden.length > 0 ? null : "Nothing has just been hidden. is:hidden finds hidden sessions.",
    run: undoHiding,
  },
  {
    key: "v",
    label: "preview",
    on: "view",
    setting: (state) => onOff(state.preview),
    run: (state) => ({ ...state, preview: !state.preview }),
  },
  {
    key: "m",
    label: "mouse",
    on: "view",
    setting: (state) => onOff(state.mouse),
    run: (state) => ({ ...state, mouse: !state.mouse }),
  },
  { key: "!", label: "sources and problems", on: "view", run: (state) => openSheet(state, "Sources", "sources") },
  { key: "?", label: "help: keys and search", on: "view", run: openHelp },
];

export const ACTION_CELLS = 32;

export function whyBarred(state: State, action: Action, row: Row | null): string | null {
  if (action.on === "view") return action.barred?.(state) ?? null;
  return row ? (action.barred?.(state, row) ?? null) : "No session is selected.";
}

/**
 * Returns the indexes of the actions on each line. Each group fills its columns downward, and an empty line separates
 * the groups.
 */
export function actionGrid(state: State): number[][] {
  const columns = Math.max(1, Math.min(3, Math.floor((state.size.columns - 4) / ACTION_CELLS)));
  const linesOf = (group: Action["on"]) => {
    const indexes = ACTIONS.flatMap((action, index) => (action.on === group ? index : []));
    const height = Math.ceil(indexes.length / columns);
    return Array.from({ length: height }, (_, line) => indexes.filter((_, place) => place % height === line));
  };
  return [...linesOf("session"), [], ...linesOf("view")];
}

export function runAction(state: State, dialog: DialogOf<"actions">, index: number): State {
  const action = ACTIONS[index];
  if (!action) return state;
  if (whyBarred(state, action, dialog.row) !== null) return { ...state, dialog: { ...dialog, index } };
  if (action.on === "session") return dialog.row ? action.run(closeDialog(state), dialog.row) : state;
  const next = action.run(closeDialog(state));
  const name = action.label.charAt(0).toUpperCase() + action.label.slice(1);
  return action.setting ? say(next, `${name}: ${action.setting(next)}`) : next;
}
