/** The panel under Ctrl-X. */

import type { ActionName } from "../../config/default-keys.ts";
import type { LaunchRequest } from "../../history/launch.ts";
import { ONLY_PROMPTS_LEFT } from "../../model/session.ts";
import {
  copyCommand,
  createLaunchAttempt,
  explainLaunchRefusal,
  NOT_WHILE_PICKING,
  startLaunch,
} from "../launching.ts";
import { toggleExact, updateListRequest } from "../list/listing.ts";
import type { ListRow } from "../protocol.ts";
import { openReader, readOrigin } from "../reading/reader.ts";
import { explainNoOrigin } from "../reading/thread-moves.ts";
import {
  explainUnchangeable,
  openForget,
  openRename,
  requestRestore,
  toggleHidden,
  togglePin,
  undoHiding,
} from "../session-changes.ts";
import { type BrowserState, copyText, type DialogOfType, showMessage, startTask } from "../state.ts";
import { showTab } from "../tabs/showing.ts";
import { clamp } from "../widgets/window.ts";
import { openExport } from "./export.ts";
import { explainNoHandoff, requestAgents } from "./handoff.ts";
import { closeDialog, openArguments, openHelp, openTextPage } from "./open.ts";

/** An action on the selected session. `check` returns why it is disabled, or null if it is available. */
type SessionAction = Readonly<{
  name: ActionName;
  label: string;
  check?(state: BrowserState, row: ListRow): string | null;
  run(state: BrowserState, row: ListRow): BrowserState;
}>;
type ViewAction = Readonly<{
  name: ActionName;
  label: string;
  check?(state: BrowserState): string | null;
  describeSetting?(state: BrowserState): string;
  run(state: BrowserState): BrowserState;
}>;

type MenuAction = (SessionAction & { on: "session" }) | (ViewAction & { on: "view" });

/** The terminal, and standard output, belong to the command that asked for a session. */
function createLaunchAction(name: ActionName, label: string, mode: LaunchRequest["mode"]): SessionAction {
  return {
    name,
    label,
    check: (state, row) => (state.picking ? NOT_WHILE_PICKING : explainLaunchRefusal(state, row, mode)),
    run: (state, row) => startLaunch(state, createLaunchAttempt(row, { mode })),
  };
}

function createToggleAction(name: ActionName, label: "preview" | "mouse"): ViewAction {
  const run = (state: BrowserState) => ({ ...state, [label]: !state[label] });
  return { name, label, describeSetting: (state) => (state[label] ? "on" : "off"), run };
}

const SESSION_ACTIONS: readonly SessionAction[] = [
  createLaunchAction("actions.fork", "fork and resume", "fork"),
  { ...createLaunchAction("actions.arguments", "resume with arguments…", "resume"), run: openArguments },
  {
    name: "actions.window",
    label: "resume in a tmux window",
    check: (state, row) => (state.tmux ? explainLaunchRefusal(state, row, "resume") : "ah is not running inside tmux."),
    run: (state, row) => startLaunch(state, createLaunchAttempt(row, { mode: "resume" }, "window")),
  },
  createLaunchAction("actions.new", "new session in its folder", "new"),
  { name: "actions.handoff", label: "hand off to…", check: explainNoHandoff, run: requestAgents },
  {
    name: "actions.copy_command",
    label: "copy resume command",
    check: (state, row) => explainLaunchRefusal(state, row, "resume"),
    run: (state, row) => copyCommand(state, createLaunchAttempt(row, { mode: "resume" })),
  },
  {
    name: "actions.copy_id",
    label: "copy session id",
    run: (state, row) => copyText(state, "the session id", row.session.id),
  },
  { name: "actions.export", label: "export Markdown…", check: explainUnchangeable, run: openExport },
  {
    name: "actions.pager",
    label: "open in the pager",
    check: (state) => (state.pager ? null : "No pager was found. Install less, or set PAGER."),
    run: (state, row) => startTask(state, { type: "pager", key: row.session.key }),
  },
  {
    name: "actions.changes",
    label: "files it changed",
    run: (state, row) => showTab(openReader(state, row), "changes"),
  },
  {
    name: "actions.summary",
    label: "details, tokens",
    run: (state, row) => showTab(openReader(state, row), "summary"),
  },
  { name: "actions.origin", label: "go to its origin", check: explainNoOrigin, run: readOrigin },
  { name: "actions.pin", label: "pin / unpin", check: explainUnchangeable, run: togglePin },
  { name: "actions.rename", label: "rename…", check: explainUnchangeable, run: openRename },
  { name: "actions.hide", label: "hide / unhide", check: explainUnchangeable, run: toggleHidden },
  {
    name: "actions.restore",
    label: "restore from ah's copy",
    check: (state, row) =>
      explainUnchangeable(state, row) ??
      (row.session.kept ? null : row.session.promptsOnly ? ONLY_PROMPTS_LEFT : "Its agent still has this session."),
    run: requestRestore,
  },
  {
    name: "actions.forget",
    label: "forget…",
    check: (state, row) => (state.picking ? NOT_WHILE_PICKING : explainUnchangeable(state, row)),
    run: openForget,
  },
];

const VIEW_ACTIONS: readonly ViewAction[] = [
  {
    name: "actions.sort",
    label: "sort",
    describeSetting: (state) => state.request.sort,
    run: (state) => updateListRequest(state, { sort: state.request.sort === "best" ? "newest" : "best" }),
  },
  {
    name: "actions.exact",
    label: "require every word",
    describeSetting: ({ request }) => (request.exact ? "on" : "off"),
    run: toggleExact,
  },
  {
    name: "actions.show_all",
    label: "automated, hidden",
    describeSetting: (state) => (state.request.showAll ? "shown" : "folded"),
    run: (state) => updateListRequest(state, { showAll: !state.request.showAll }),
  },
  {
    name: "actions.undo",
    label: "undo hiding",
    check: ({ justHidden }) =>
      justHidden.length > 0 ? null : "Nothing has just been hidden. is:hidden finds hidden sessions.",
    run: undoHiding,
  },
  createToggleAction("actions.preview", "preview"),
  createToggleAction("actions.mouse", "mouse"),
  { name: "actions.sources", label: "sources and problems", run: (state) => openTextPage(state, "Sources", "sources") },
  { name: "actions.help", label: "help: keys and search", run: openHelp },
];

export const MENU_ACTIONS: readonly MenuAction[] = [
  ...SESSION_ACTIONS.map((action) => ({ ...action, on: "session" as const })),
  ...VIEW_ACTIONS.map((action) => ({ ...action, on: "view" as const })),
];

export const ACTION_CELLS = 32;

export function explainDisabled(state: BrowserState, action: MenuAction, row: ListRow | null): string | null {
  if (action.on === "view") return action.check?.(state) ?? null;
  return row ? (action.check?.(state, row) ?? null) : "No session is selected.";
}

/** Returns the indexes of the actions on each line. Each group fills its columns downward. */
export function layOutActions(state: BrowserState): number[][] {
  const columns = clamp(Math.floor((state.size.columns - 4) / ACTION_CELLS), 1, 3);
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
