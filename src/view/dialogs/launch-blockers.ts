/** The menus that explain what blocks a launch and offer alternatives. */
import { getAgent } from "../../agents/roots.ts";
import { getLaunchAgent } from "../../history/launch.ts";
import { shortenPath } from "../../model/paths.ts";
import type { BrowserLaunchBlocker, LaunchAttempt } from "../effects.ts";
import { copyCommand, explainLaunchRefusal, startLaunch } from "../launching.ts";
import { goToEdge } from "../reading/moves.ts";
import { openReader } from "../reading/reader.ts";
import { type BrowserState, type Choice, type DialogOfType, showMessage, startTask } from "../state.ts";
import { createEditor } from "../widgets/editor.ts";
import { explainNoHandoff, requestAgents } from "./handoff.ts";

type Menu = Pick<DialogOfType<"menu">, "title" | "intro" | "choices">;
type BlockerOfType<Type extends BrowserLaunchBlocker["type"]> = Extract<BrowserLaunchBlocker, { type: Type }>;

const VERBS = { resume: "Resume", fork: "Fork", new: "Start" };
const DOING = {
  working: "is working on it",
  waiting: "is waiting for you",
  idle: "has it open",
  loaded: "has it open",
};

function createReadChoice({ row }: LaunchAttempt): Choice {
  return { label: "Read it", note: "", run: (state) => openReader(state, row) };
}

function createHandoffChoices(state: BrowserState, { row }: LaunchAttempt): Choice[] {
  const choice: Choice = {
    label: "Hand off to…",
    note: "continue in a new session",
    run: (next) => requestAgents(next, row),
  };
  return explainNoHandoff(state, row) === null ? [choice] : [];
}

function updateRequest(attempt: LaunchAttempt, change: Partial<LaunchAttempt["request"]>): LaunchAttempt {
  return { ...attempt, request: { ...attempt.request, ...change } };
}

function acceptBlocker(attempt: LaunchAttempt, blocker: BrowserLaunchBlocker): LaunchAttempt {
  return { ...attempt, accepted: [...attempt.accepted, blocker.type] };
}

function buildNotInstalledMenu(
  state: BrowserState,
  attempt: LaunchAttempt,
  { program }: BlockerOfType<"not-installed">,
): Menu {
  const { id, name } = getLaunchAgent(attempt.row.session, attempt.request);
  return {
    title: `${name} is not installed`,
    intro: `There is no program "${program}" on PATH. Install it, or set bin under [agents.${id}] in ~/.ahrc.`,
    choices: [
      createReadChoice(attempt),
      { label: "Copy the command", note: "", run: (next) => copyCommand(next, attempt) },
      ...createHandoffChoices(state, attempt),
    ],
  };
}

function buildRefusedMenu(state: BrowserState, attempt: LaunchAttempt, { reason }: BlockerOfType<"refused">): Menu {
  return {
    title: "This session cannot be resumed",
    intro: reason,
    choices: [createReadChoice(attempt), ...createHandoffChoices(state, attempt)],
  };
}

function askForFolder(state: BrowserState, attempt: LaunchAttempt, from: string): BrowserState {
  const { home } = state.context.host;
  const dialog: DialogOfType<"prompt"> = {
    type: "prompt",
    title: `Where is ${shortenPath(from, home)} now?`,
    placeholder: "a folder",
    editor: createEditor(shortenPath(from, home).replace(/[^/\\]*$/, "")),
    folders: [],
    submit: (next, to) => (to.trim() === "" ? next : startTask(next, { type: "move-folder", attempt, from, to })),
  };
  return { ...state, dialog };
}

function buildFolderGoneMenu(
  state: BrowserState,
  attempt: LaunchAttempt,
  { folder, offers }: BlockerOfType<"folder-gone">,
): Menu {
  const { home } = state.context.host;
  const { branch } = attempt.row.session;
  return {
    title: "This session's folder is gone",
    intro: shortenPath(folder, home) + (branch ? ` (branch ${branch})` : ""),
    choices: [
      ...offers.map(({ path, note }) => ({
        label: `${VERBS[attempt.request.mode]} in ${shortenPath(path, home)}`,
        note,
        run: (next: BrowserState) => startLaunch(next, updateRequest(attempt, { folder: path })),
      })),
      {
        label: "Choose a folder…",
        note: "remembered for all its sessions",
        run: (next) => askForFolder(next, attempt, folder),
      },
      { label: "Copy the command", note: "without a folder", run: (next) => copyCommand(next, attempt, { cwd: null }) },
      createReadChoice(attempt),
    ],
  };
}

function buildRunningMenu(state: BrowserState, attempt: LaunchAttempt, blocker: BlockerOfType<"running">): Menu {
  const { row } = attempt;
  const { pid, tmuxPane: pane, state: doing } = blocker.live;
  const where = [pid === null ? "" : `process ${pid}`, pane ? `tmux pane ${pane}` : ""].filter(Boolean).join(", ");
  const choices: (Choice | false)[] = [
    { label: "Read it live", note: "", run: (next) => goToEdge(openReader(next, row), 1) },
    state.tmux &&
      pane !== undefined && {
        label: "Go to its tmux pane",
        note: "",
        run: (next) => startTask(next, { type: "go-to-pane", pane }),
      },
    explainLaunchRefusal(state, row, "fork") === null && {
      label: "Fork it",
      note: "a new session with the same history",
      run: (next) => startLaunch(next, updateRequest(attempt, { mode: "fork" })),
    },
    {
      label: "Resume anyway",
      note: "two processes will write one history",
      run: (next) => startLaunch(next, acceptBlocker(attempt, blocker)),
    },
  ];
  return {
    title: "This session is already running",
    intro: `${getAgent(row.session).name} ${DOING[doing]}${where && ` (${where})`}.`,
    choices: choices.filter((choice) => choice !== false),
  };
}

function buildArchivedMenu(attempt: LaunchAttempt, blocker: BlockerOfType<"archived">): Menu {
  const { program, args } = blocker.unarchive;
  const unarchive: Choice = {
    label: `Unarchive and ${attempt.request.mode}`,
    note: [program, ...args].join(" "),
    run: (state) => startLaunch(state, { ...acceptBlocker(attempt, blocker), prepare: blocker.unarchive }),
  };
  return {
    title: "This session is archived",
    intro: `${getAgent(attempt.row.session).name} has to take it out of its archive first.`,
    choices: [unarchive, createReadChoice(attempt)],
  };
}

function buildRestoreMenu(state: BrowserState, attempt: LaunchAttempt, blocker: BlockerOfType<"kept">): Menu {
  if (blocker.refusal)
    return {
      title: "This session cannot be restored",
      intro: blocker.refusal,
      choices: [createReadChoice(attempt), ...createHandoffChoices(state, attempt)],
    };
  const restore: Choice = {
    label: `Restore it and ${attempt.request.mode}`,
    note: "nothing is overwritten",
    run: (next) => showMessage(startLaunch(next, acceptBlocker(attempt, blocker)), "Restoring…"),
  };
  return {
    title: "Only ah's copy of this session is left",
    intro: `${getAgent(attempt.row.session).name} no longer has it, so it must be restored first.`,
    choices: [restore, createReadChoice(attempt)],
  };
}

function buildBlockerMenu(state: BrowserState, attempt: LaunchAttempt, blocker: BrowserLaunchBlocker): Menu {
  switch (blocker.type) {
    case "not-installed":
      return buildNotInstalledMenu(state, attempt, blocker);
    case "refused":
      return buildRefusedMenu(state, attempt, blocker);
    case "folder-gone":
      return buildFolderGoneMenu(state, attempt, blocker);
    case "running":
      return buildRunningMenu(state, attempt, blocker);
    case "kept":
      return buildRestoreMenu(state, attempt, blocker);
    case "archived":
      return buildArchivedMenu(attempt, blocker);
  }
}

/** Keys that were typed ahead were meant for the agent, so they must not answer the question. */
export function openBlockerMenu(
  state: BrowserState,
  attempt: LaunchAttempt,
  blocker: BrowserLaunchBlocker,
): BrowserState {
  return {
    ...state,
    queuedKeys: [],
    message: null,
    dialog: { type: "menu", ...buildBlockerMenu(state, attempt, blocker), index: 0 },
  };
}
