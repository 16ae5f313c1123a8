/** The menus that explain what blocks a launch and offer alternatives. */
import { agentOf } from "../../agents/roots.ts";
import { agentFor } from "../../history/launch.ts";
import { shortPath } from "../../model/paths.ts";
import type { Attempt, Hindrance } from "../effects.ts";
import { copyCommand, refusalOf, start } from "../launching.ts";
import { goToEdge } from "../reading/moves.ts";
import { openReader } from "../reading/reader.ts";
import { begin, type Choice, type DialogOf, type State, say } from "../state.ts";
import { editorOf } from "../widgets/editor.ts";
import { findAgents, whyNoHandoff } from "./handoff.ts";

type Menu = Pick<DialogOf<"menu">, "title" | "intro" | "choices">;
type ObstacleOf<Type extends Hindrance["type"]> = Extract<Hindrance, { type: Type }>;

const VERBS = { resume: "Resume", fork: "Fork", new: "Start" };
const DOING = {
  working: "is working on it",
  waiting: "is waiting for you",
  idle: "has it open",
  loaded: "has it open",
};

function read({ row }: Attempt): Choice {
  return { label: "Read it", note: "", run: (state) => openReader(state, row) };
}

function handOff(state: State, { row }: Attempt): Choice[] {
  const choice: Choice = {
    label: "Hand off to…",
    note: "continue in a new session",
    run: (next) => findAgents(next, row),
  };
  return whyNoHandoff(state, row) === null ? [choice] : [];
}

function changed(attempt: Attempt, change: Partial<Attempt["request"]>): Attempt {
  return { ...attempt, request: { ...attempt.request, ...change } };
}

function accepting(attempt: Attempt, obstacle: Hindrance): Attempt {
  return { ...attempt, accepted: [...attempt.accepted, obstacle.type] };
}

function notInstalled(state: State, attempt: Attempt, { program }: ObstacleOf<"not-installed">): Menu {
  const { id, name } = agentFor(attempt.row.session, attempt.request);
  return {
    title: `${name} is not installed`,
    intro: `There is no program "${program}" on PATH. Install it, or set bin under [agents.${id}] in ~/.ahrc.`,
    choices: [
      read(attempt),
      { label: "Copy the command", note: "", run: (next) => copyCommand(next, attempt) },
      ...handOff(state, attempt),
    ],
  };
}

function refused(state: State, attempt: Attempt, { reason }: ObstacleOf<"refused">): Menu {
  return {
    title: "This session cannot be resumed",
    intro: reason,
    choices: [read(attempt), ...handOff(state, attempt)],
  };
}

function askForFolder(state: State, attempt: Attempt, from: string): State {
  const { home } = state.context.host;
  const dialog: DialogOf<"prompt"> = {
    type: "prompt",
    title: `Where is ${shortPath(from, home)} now?`,
    placeholder: "a folder",
    editor: editorOf(shortPath(from, home).replace(/[^/\\]*$/, "")),
    folders: [],
    submit: (next, to) => (to.trim() === "" ? next : begin(next, { type: "move-folder", attempt, from, to })),
  };
  return { ...state, dialog };
}

function folderGone(state: State, attempt: Attempt, { folder, offers }: ObstacleOf<"folder-gone">): Menu {
  const { home } = state.context.host;
  const { branch } = attempt.row.session;
  return {
    title: "This session's folder is gone",
    intro: shortPath(folder, home) + (branch ? ` (branch ${branch})` : ""),
    choices: [
      ...offers.map(({ path, note }) => ({
        label: `${VERBS[attempt.request.mode]} in ${shortPath(path, home)}`,
        note,
        run: (next: State) => start(next, changed(attempt, { folder: path })),
      })),
      {
        label: "Choose a folder…",
        note: "remembered for all its sessions",
        run: (next) => askForFolder(next, attempt, folder),
      },
      { label: "Copy the command", note: "without a folder", run: (next) => copyCommand(next, attempt, { cwd: null }) },
      read(attempt),
    ],
  };
}

function running(state: State, attempt: Attempt, obstacle: ObstacleOf<"running">): Menu {
  const { row } = attempt;
  const { pid, tmuxPane: pane, state: doing } = obstacle.live;
  const where = [pid === null ? "" : `process ${pid}`, pane ? `tmux pane ${pane}` : ""].filter(Boolean).join(", ");
  const choices: (Choice | false)[] = [
    { label: "Read it live", note: "", run: (next) => goToEdge(openReader(next, row), 1) },
    state.tmux &&
      pane !== undefined && {
        label: "Go to its tmux pane",
        note: "",
        run: (next) => begin(next, { type: "go-to-pane", pane }),
      },
    refusalOf(state, row, "fork") === null && {
      label: "Fork it",
      note: "a new session with the same history",
      run: (next) => start(next, changed(attempt, { mode: "fork" })),
    },
    {
      label: "Resume anyway",
      note: "two processes will write one history",
      run: (next) => start(next, accepting(attempt, obstacle)),
    },
  ];
  return {
    title: "This session is already running",
    intro: `${agentOf(row.session).name} ${DOING[doing]}${where && ` (${where})`}.`,
    choices: choices.filter((choice) => choice !== false),
  };
}

function archived(attempt: Attempt, obstacle: ObstacleOf<"archived">): Menu {
  const { program, args } = obstacle.unarchive;
  const unarchive: Choice = {
    label: `Unarchive and ${attempt.request.mode}`,
    note: [program, ...args].join(" "),
    run: (state) => start(state, { ...accepting(attempt, obstacle), prepare: obstacle.unarchive }),
  };
  return {
    title: "This session is archived",
    intro: `${agentOf(attempt.row.session).name} has to take it out of its archive first.`,
    choices: [unarchive, read(attempt)],
  };
}

function kept(state: State, attempt: Attempt, obstacle: ObstacleOf<"kept">): Menu {
  if (obstacle.refusal)
    return {
      title: "This session cannot be restored",
      intro: obstacle.refusal,
      choices: [read(attempt), ...handOff(state, attempt)],
    };
  const restore: Choice = {
    label: `Restore it and ${attempt.request.mode}`,
    note: "nothing is overwritten",
    run: (next) => say(start(next, accepting(attempt, obstacle)), "Restoring…"),
  };
  return {
    title: "Only ah's copy of this session is left",
    intro: `${agentOf(attempt.row.session).name} no longer has it, so it must be restored first.`,
    choices: [restore, read(attempt)],
  };
}

function menuOf(state: State, attempt: Attempt, obstacle: Hindrance): Menu {
  switch (obstacle.type) {
    case "not-installed":
      return notInstalled(state, attempt, obstacle);
    case "refused":
      return refused(state, attempt, obstacle);
    case "folder-gone":
      return folderGone(state, attempt, obstacle);
    case "running":
      return running(state, attempt, obstacle);
    case "kept":
      return kept(state, attempt, obstacle);
    case "archived":
      return archived(attempt, obstacle);
  }
}

/** Keys that were typed ahead were meant for the agent, so they must not answer the question. */
export function openObstacle(state: State, attempt: Attempt, obstacle: Hindrance): State {
  return { ...state, held: [], message: null, dialog: { type: "menu", ...menuOf(state, attempt, obstacle), index: 0 } };
}
