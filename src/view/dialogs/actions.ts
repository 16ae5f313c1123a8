/** The panel under Ctrl-X. */

import type { LaunchRequest } from "../../history/launch.ts";
import { ONLY_PROMPTS_LEFT } from "../../model/session.ts";
import {
  copyCommand,
  createLaunchAttempt,
  explainLaunchRefusal,
  NOT_WHILE_PICKING,
  startLaunch,
} from "../launching.ts";
import { updateListRequest } from "../list/listing.ts";
import type { ListRow } from "../protocol.ts";
import { openReader } from "../reading/reader.ts";
import {
  explainUnchangeable,
  openForget,
  openRename,
  requestRestore,
  toggleHidden,
  togglePin,
  undoHiding,
} from "../session-changes.ts";
import { type BrowserState, type DialogOfType, showMessage, startTask } from "../state.ts";
import { showTab } from "../tabs/showing.ts";
import { openExport } from "./export.ts";
import { explainNoHandoff, requestAgents } from "./handoff.ts";
import { closeDialog, openArguments, openHelp, openTextPage } from "./open.ts";

type SessionAction = Readonly<{
  on: "session";
  /** Returns why the action is disabled, or null if it is available. */
  getDisabledReason?(state: BrowserState, row: ListRow): string | null;
  run(state: BrowserState, row: ListRow): BrowserState;
}>;
type ViewAction = Readonly<{
  on: "view";
  getDisabledReason?(state: BrowserState): string | null;
  describeSetting?(state: BrowserState): string;
  run(state: BrowserState): BrowserState;
}>;

export type MenuAction = Readonly<{ key: string; label: string }> & (SessionAction | ViewAction);

/** The terminal, and standard output, belong to the command that asked for a session. */
const createLaunchCheck = (mode: LaunchRequest["mode"]) => (state: BrowserState, row: ListRow) =>
  state.picking ? NOT_WHILE_PICKING : explainLaunchRefusal(state, row, mode);
const formatOnOff = (on: boolean) => (on ? "on" : "off");

export const MENU_ACTIONS: readonly MenuAction[] = [
  {
    key: "f",
    label: "fork and resume",
    on: "session",
    getDisabledReason: createLaunchCheck("fork"),
    run: (state, row) => startLaunch(state, createLaunchAttempt(row, { mode: "fork" })),
  },
  {
    key: "a",
    label: "resume with arguments…",
    on: "session",
    getDisabledReason: createLaunchCheck("resume"),
    run: openArguments,
  },
  {
    key: "w",
    label: "resume in a tmux window",
    on: "session",
    getDisabledReason: (state, row) =>
      state.tmux ? explainLaunchRefusal(state, row, "resume") : "ah is not running inside tmux.",
    run: (state, row) => startLaunch(state, createLaunchAttempt(row, { mode: "resume" }, "window")),
  },
  {
    key: "n",
    label: "new session in its folder",
    on: "session",
    getDisabledReason: createLaunchCheck("new"),
    run: (state, row) => startLaunch(state, createLaunchAttempt(row, { mode: "new" })),
  },
  { key: "h", label: "hand off to…", on: "session", getDisabledReason: explainNoHandoff, run: requestAgents },
  {
    key: "y",
    label: "copy resume command",
    on: "session",
    getDisabledReason: (state, row) => explainLaunchRefusal(state, row, "resume"),
    run: (state, row) => copyCommand(state, createLaunchAttempt(row, { mode: "resume" })),
  },
  {
    key: "i",
    label: "copy session id",
    on: "session",
    run: (state, row) => startTask(state, { type: "copy", what: "the session id", text: row.session.id }),
  },
  { key: "e", label: "export Markdown…", on: "session", getDisabledReason: explainUnchangeable, run: openExport },
  {
    key: "o",
    label: "open in the pager",
    on: "session",
    getDisabledReason: (state) => (state.pager ? null : "No pager was found. Install less, or set PAGER."),
    run: (state, row) => startTask(state, { type: "pager", key: row.session.key }),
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
  { key: "p", label: "pin / unpin", on: "session", getDisabledReason: explainUnchangeable, run: togglePin },
  { key: "r", label: "rename…", on: "session", getDisabledReason: explainUnchangeable, run: openRename },
  { key: "x", label: "hide / unhide", on: "session", getDisabledReason: explainUnchangeable, run: toggleHidden },
  {
    key: "R",
    label: "restore from ah's copy",
    on: "session",
    getDisabledReason: (state, row) =>
      explainUnchangeable(state, row) ??
      (row.session.kept ? null : row.session.promptsOnly ? ONLY_PROMPTS_LEFT : "Its agent still has this session."),
    run: requestRestore,
  },
  {
    key: "F",
    label: "forget…",
    on: "session",
    getDisabledReason: (state, row) => (state.picking ? NOT_WHILE_PICKING : explainUnchangeable(state, row)),
    run: openForget,
  },
  {
    key: "s",
    label: "sort",
    on: "view",
    describeSetting: (state) => state.request.sort,
    run: (state) => updateListRequest(state, { sort: state.request.sort === "best" ? "newest" : "best" }),
  },
  {
    key: "=",
    label: "require every word",
    on: "view",
    describeSetting: (state) => formatOnOff(state.request.exact),
    run: (state) => updateListRequest(state, { exact: !state.request.exact }),
  },
  {
    key: "z",
    label: "automated, hidden",
    on: "view",
    describeSetting: (state) => (state.request.showAll ? "shown" : "folded"),
    run: (state) => updateListRequest(state, { showAll: !state.request.showAll }),
  },
  {
    key: "u",
    label: "undo hiding",
    on: "view",
    getDisabledReason: (state) =>
      state.justHidden.length > 0 ? null : "Nothing has just been hidden. is:hidden finds hidden sessions.",
    run: undoHiding,
  },
  {
    key: "v",
    label: "preview",
    on: "view",
    describeSetting: (state) => formatOnOff(state.preview),
    run: (state) => ({ ...state, preview: !state.preview }),
  },
  {
    key: "m",
    label: "mouse",
    on: "view",
    describeSetting: (state) => formatOnOff(state.mouse),
    run: (state) => ({ ...state, mouse: !state.mouse }),
  },
  { key: "!", label: "sources and problems", on: "view", run: (state) => openTextPage(state, "Sources", "sources") },
  { key: "?", label: "help: keys and search", on: "view", run: openHelp },
];

export const ACTION_CELLS = 32;

export function explainDisabled(state: BrowserState, action: MenuAction, row: ListRow | null): string | null {
  if (action.on === "view") return action.getDisabledReason?.(state) ?? null;
  return row ? (action.getDisabledReason?.(state, row) ?? null) : "No session is selected.";
}

/**
 * Returns the indexes of the actions on each line. Each group fills its columns downward, and an empty line separates
 * the groups.
 */
export function layOutActions(state: BrowserState): number[][] {
  const columns = Math.max(1, Math.min(3, Math.floor((state.size.columns - 4) / ACTION_CELLS)));
  const layOutGroup = (group: MenuAction["on"]) => {
    const indexes = MENU_ACTIONS.flatMap((action, index) => (action.on === group ? index : []));
    const height = Math.ceil(indexes.length / columns);
    return Array.from({ length: height }, (_, line) => indexes.filter((_, place) => place % height === line));
  };
  return [...layOutGroup("session"), [], ...layOutGroup("view")];
}

export function runAction(state: BrowserState, dialog: DialogOfType<"actions">, index: number): BrowserState {
  const action = MENU_ACTIONS[index];
  if (!action) return state;
  if (explainDisabled(state, action, dialog.row) !== null) return { ...state, dialog: { ...dialog, index } };
  if (action.on === "session") return dialog.row ? action.run(closeDialog(state), dialog.row) : state;
  const next = action.run(closeDialog(state));
  const name = action.label.charAt(0).toUpperCase() + action.label.slice(1);
  return action.describeSetting ? showMessage(next, `${name}: ${action.describeSetting(next)}`) : next;
}
