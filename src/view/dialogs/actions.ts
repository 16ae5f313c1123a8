/** The panel under Ctrl-X. */

import type { ActionName } from "../../config/default-keys.ts";
import type { LaunchRequest } from "../../history/launch.ts";
import { ONLY_PROMPTS_LEFT } from "../../model/session.ts";
import { type Batch, skipRows, toBatch } from "../batch.ts";
import {
  copyLines,
  copyResumeCommands,
  createLaunchAttempt,
  explainLaunchRefusal,
  NOT_WHILE_PICKING,
  openWindows,
  startLaunch,
} from "../launching.ts";
import { countTargets, explainNoChecking, isAllChecked, toggleAllChecked } from "../list/checked.ts";
import { findSelectedThread, toggleThread } from "../list/folding.ts";
import { reorderList, toggleExact, updateListRequest } from "../list/listing.ts";
import { getNextSort } from "../list/order.ts";
import type { ListRow } from "../protocol.ts";
import { openReader, readOrigin } from "../reading/reader.ts";
import { explainNoOrigin } from "../reading/thread-moves.ts";
import {
  describeMarks,
  explainUnchangeable,
  openRename,
  requestRestore,
  toggleFlag,
  undoChange,
} from "../session-changes.ts";
import { type BrowserState, type DialogOfType, showMessage, startTask } from "../state.ts";
import { showTab } from "../tabs/showing.ts";
import { dismissAll, explainNoneWasOpen, reopenAll } from "../was-open.ts";
import { openExport } from "./export.ts";
import { openForget } from "./forget.ts";
import { explainNoHandoff, requestAgents } from "./handoff.ts";
import { closeDialog, openArguments, openHelp, openTextPage } from "./open.ts";
import { openTags } from "./tags.ts";

export const ACTION_KINDS = ["session", "batch", "view"] as const;
export type ActionKind = (typeof ACTION_KINDS)[number];

type NamedAction = Readonly<{
  name: ActionName;
  /** It has to fit a third of 80 columns, with its key. */
  label: string;
  /** Its column in the panel, if that is not the one for its kind. */
  column?: ActionKind;
  /** Further words by which the panel's search finds it. */
  keywords?: string;
  /** Replaces the label in the panel, where the state tells more. */
  describe?(state: BrowserState): string | null;
}>;
/** An action on the selected session. `check` returns why it is disabled, or null if it is available. */
type SessionAction = NamedAction &
  Readonly<{
    check?(state: BrowserState, row: ListRow): string | null;
    run(state: BrowserState, row: ListRow): BrowserState;
  }>;
/** An action on the checked rows, or else on the selected one. It skips the rows for which `check` gives a reason. */
type BatchAction = Omit<SessionAction, "run"> & Readonly<{ run(state: BrowserState, batch: Batch): BrowserState }>;
type ViewAction = NamedAction &
  Readonly<{
    check?(state: BrowserState): string | null;
    describeSetting?(state: BrowserState): string;
    run(state: BrowserState): BrowserState;
  }>;

export type MenuAction =
  (SessionAction & { on: "session" }) | (BatchAction & { on: "batch" }) | (ViewAction & { on: "view" });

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
  createLaunchAction("actions.fork", "fork whole session", "fork"),
  { ...createLaunchAction("actions.arguments", "resume with arguments…", "resume"), run: openArguments },
  createLaunchAction("actions.new", "new session there", "new"),
  { name: "actions.handoff", label: "hand off to…", check: explainNoHandoff, run: requestAgents },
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
  { name: "actions.rename", label: "rename…", check: explainUnchangeable, run: openRename },
  {
    name: "actions.restore",
    label: "restore ah's copy",
    check: (state, row) =>
      explainUnchangeable(state, row) ??
      (row.session.kept ? null : row.session.promptsOnly ? ONLY_PROMPTS_LEFT : "Its agent still has this session."),
    run: requestRestore,
  },
];

const BATCH_ACTIONS: readonly BatchAction[] = [
  { name: "actions.pin", label: "pin / unpin", check: explainUnchangeable, run: toggleFlag("pinned") },
  { name: "actions.tag", label: "tag…", keywords: "tags untag label", check: explainUnchangeable, run: openTags },
  { name: "actions.hide", label: "hide / unhide", check: explainUnchangeable, run: toggleFlag("hidden") },
  {
    name: "actions.window",
    label: "resume in tmux",
    keywords: "open",
    check: (state, row) => (state.tmux ? explainLaunchRefusal(state, row, "resume") : "ah is not running inside tmux."),
    run: openWindows,
  },
  {
    name: "actions.copy_command",
    label: "copy command",
    keywords: "resume clipboard",
    check: (state, row) => explainLaunchRefusal(state, row, "resume"),
    run: copyResumeCommands,
  },
  {
    name: "actions.copy_id",
    label: "copy session id",
    keywords: "clipboard",
    run: (state, batch) => copyLines(state, batch, "session id", ({ session }) => session.id),
  },
  {
    name: "actions.export",
    label: "export…",
    keywords: "save share html markdown",
    check: explainUnchangeable,
    run: openExport,
  },
  {
    name: "actions.forget",
    label: "forget…",
    keywords: "delete remove",
    check: (state, row) => (state.picking ? NOT_WHILE_PICKING : explainUnchangeable(state, row)),
    run: openForget,
  },
];

const VIEW_ACTIONS: readonly ViewAction[] = [
  {
    name: "actions.mark_all",
    label: "mark all listed",
    column: "batch",
    keywords: "select unmark clear",
    describe: (state) => (isAllChecked(state) ? "clear the marks" : null),
    check: explainNoChecking,
    run: toggleAllChecked,
  },
  {
    name: "actions.undo",
    label: "undo",
    column: "batch",
    describe: ({ undoStack }) => {
      const last = undoStack.at(-1);
      return last ? `undo ${describeMarks(last.marks).noun}` : null;
    },
    check: ({ undoStack }) =>
      undoStack.length > 0 ? null : "Nothing has just been hidden, pinned, tagged or renamed.",
    run: undoChange,
  },
  {
    name: "actions.sort",
    label: "sort",
    describeSetting: (state) => state.request.sort,
    run: (state) => reorderList(state, { sort: getNextSort(state.request) }),
  },
  {
    name: "actions.group",
    label: "group by project",
    describeSetting: ({ request }) => (request.byProject ? "on" : "off"),
    run: (state) => reorderList(state, { byProject: !state.request.byProject }),
  },
  {
    name: "actions.fold",
    label: "fold / unfold thread",
    column: "session",
    check: (state) => (findSelectedThread(state) && !state.reader ? null : "No thread is selected in the list."),
    run: toggleThread,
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
    name: "actions.reopen",
    label: "reopen what was open",
    keywords: "reboot crash restore tmux",
    check: explainNoneWasOpen,
    run: reopenAll,
  },
  {
    name: "actions.dismiss",
    label: "dismiss what was open",
    keywords: "reboot crash",
    check: explainNoneWasOpen,
    run: dismissAll,
  },
  createToggleAction("actions.preview", "preview"),
  createToggleAction("actions.mouse", "mouse"),
  { name: "actions.sources", label: "sources and problems", run: (state) => openTextPage(state, "Sources", "sources") },
  { name: "actions.help", label: "help: keys and search", run: openHelp },
];

export const getColumn = ({ column, on }: MenuAction) => column ?? on;

/** In the order of the panel. */
export const MENU_ACTIONS: readonly MenuAction[] = [
  ...SESSION_ACTIONS.map((action) => ({ ...action, on: "session" as const })),
  ...BATCH_ACTIONS.map((action) => ({ ...action, on: "batch" as const })),
  ...VIEW_ACTIONS.map((action) => ({ ...action, on: "view" as const })),
].sort((a, b) => ACTION_KINDS.indexOf(getColumn(a)) - ACTION_KINDS.indexOf(getColumn(b)));

export function getActionLabel(state: BrowserState, action: MenuAction): string {
  return action.describe?.(state) ?? action.label;
}

function listTargets(state: BrowserState, action: MenuAction, selected: ListRow | null): Iterable<ListRow> {
  if (action.on === "batch" && countTargets(state) > 0) return state.checked.values();
  return selected ? [selected] : [];
}

/** An action on several rows is available if it applies to any of them. */
export function explainDisabled(state: BrowserState, action: MenuAction, row: ListRow | null): string | null {
  if (action.on === "view") return action.check?.(state) ?? null;
  let first: string | undefined;
  for (const target of listTargets(state, action, row)) {
    const reason = action.check?.(state, target);
    if (!reason) return null;
    first ??= reason;
  }
  return first ?? "No session is selected.";
}

export function runAction(state: BrowserState, dialog: DialogOfType<"actions">, index: number): BrowserState {
  const action = MENU_ACTIONS[index];
  if (!action) return state;
  if (explainDisabled(state, action, dialog.row) !== null) return { ...state, dialog: { ...dialog, index } };
  if (action.on === "session") return dialog.row ? action.run(closeDialog(state), dialog.row) : state;
  if (action.on === "batch") {
    const batch = toBatch([...listTargets(state, action, dialog.row)]);
    return action.run(
      closeDialog(state),
      skipRows(batch, (row) => action.check?.(state, row)),
    );
  }
  const next = action.run(closeDialog(state));
  const name = action.label.charAt(0).toUpperCase() + action.label.slice(1);
  return action.describeSetting ? showMessage(next, `${name}: ${action.describeSetting(next)}`) : next;
}
