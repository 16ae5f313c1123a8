/** The menus that explain what blocks a launch and offer alternatives. */
import { getAgent } from "../../agents/roots.ts";
import { getLaunchAgent, type LaunchRequest } from "../../history/launch.ts";
import { shortenPath } from "../../model/paths.ts";
import type { Launch } from "../../system/launch.ts";
import type { BrowserLaunchBlocker, LaunchAttempt } from "../effects.ts";
import { copyCommand, explainLaunchRefusal, startLaunch } from "../launching.ts";
import { goToEdge } from "../reading/moves.ts";
import { openReader } from "../reading/reader.ts";
import { type BrowserState, type Choice, type Menu, openMenu, openPrompt, showMessage, startTask } from "../state.ts";
import { explainNoHandoff, requestAgents } from "./handoff.ts";

const VERBS = { resume: "Resume", fork: "Fork", new: "Start" };
const ACTIVITIES = {
  working: "is working on it",
  waiting: "is waiting for you",
  idle: "has it open",
  loaded: "has it open",
};

function askForFolder(state: BrowserState, attempt: LaunchAttempt, from: string): BrowserState {
  const path = shortenPath(from, state.context.host.home);
  const submit = (next: BrowserState, to: string) =>
    to.trim() === "" ? next : startTask(next, { type: "move-folder", attempt, from, to });
  const prompt = { title: `Where is ${path} now?`, placeholder: "a folder", folders: [], submit };
  return openPrompt(state, prompt, path.replace(/[^/\\]*$/, ""));
}

function buildMenu(state: BrowserState, attempt: LaunchAttempt, blocker: BrowserLaunchBlocker): Menu {
  const { row, request } = attempt;
  const accepted = { ...attempt, accepted: [...attempt.accepted, blocker.type] };
  const retryWith = (change: Partial<LaunchRequest>) => (next: BrowserState) =>
    startLaunch(next, { ...attempt, request: { ...request, ...change } });
  const read: Choice = { label: "Read it", run: (next) => openReader(next, row) };
  // A copy has no command until it has been made.
  const offerCommand = (note?: string, change?: Partial<Launch>): Choice[] =>
    attempt.copy ? [] : [{ label: "Copy the command", note, run: (next) => copyCommand(next, attempt, change) }];
  const handoff: Choice[] = explainNoHandoff(state, row)
    ? []
    : [{ label: "Hand off to…", note: "continue in a new session", run: (next) => requestAgents(next, row) }];

  switch (blocker.type) {
    case "not-installed": {
      const { id, name } = getLaunchAgent(row.session, request);
      return {
        title: `${name} is not installed`,
        intro: `There is no program "${blocker.program}" on PATH. Install it, or set bin under [agents.${id}] in ~/.ahrc.`,
        choices: [read, ...offerCommand(), ...handoff],
      };
    }
    case "refused":
      return { title: "This session cannot be resumed", intro: blocker.reason, choices: [read, ...handoff] };
    case "folder-gone": {
      const { home } = state.context.host;
      const { branch } = row.session;
      const choices: Choice[] = [
        ...blocker.offers.map(({ path, note }) => ({
          label: `${VERBS[request.mode]} in ${shortenPath(path, home)}`,
          note,
          run: retryWith({ folder: path }),
        })),
        {
          label: "Choose a folder…",
          note: "remembered for all its sessions",
          run: (next) => askForFolder(next, attempt, blocker.folder),
        },
        ...offerCommand("without a folder", { cwd: null }),
        read,
      ];
      const intro = shortenPath(blocker.folder, home) + (branch ? ` (branch ${branch})` : "");
      return { title: "This session's folder is gone", intro, choices };
    }
    case "running": {
      const { pid, state: doing } = blocker.live;
      const pane = row.live?.pane;
      const where = [pid === null ? "" : `process ${pid}`, pane ? `tmux pane ${pane.name}` : ""]
        .filter(Boolean)
        .join(", ");
      const choices: Choice[] = [{ label: "Read it live", run: (next) => goToEdge(openReader(next, row), 1) }];
      if (pane)
        choices.push({ label: "Go to its tmux pane", run: (next) => startTask(next, { type: "go-to-pane", attempt }) });
      if (explainLaunchRefusal(state, row, "fork") === null)
        choices.push({
          label: "Fork it",
          note: "a new session with the same history",
          run: retryWith({ mode: "fork" }),
        });
      const run = (next: BrowserState) => startLaunch(next, accepted);
      choices.push({ label: "Resume anyway", note: "two processes will write one history", run });
      const intro = `${getAgent(row.session).name} ${ACTIVITIES[doing]}${where && ` (${where})`}.`;
      return { title: "This session is already running", intro, choices };
    }
    case "backup-only": {
      if (blocker.refusal)
        return { title: "This session cannot be restored", intro: blocker.refusal, choices: [read, ...handoff] };
      const run = (next: BrowserState) => showMessage(startLaunch(next, accepted), "Restoring…");
      return {
        title: "Only ah's copy of this session is left",
        intro: `${getAgent(row.session).name} no longer has it, so it must be restored first.`,
        choices: [{ label: `Restore it and ${request.mode}`, note: "nothing is overwritten", run }, read],
      };
    }
    case "archived": {
      const { program, args } = blocker.unarchive;
      const run = (next: BrowserState) => startLaunch(next, { ...accepted, prepare: blocker.unarchive });
      return {
        title: "This session is archived",
        intro: `${getAgent(row.session).name} has to take it out of its archive first.`,
        choices: [{ label: `Unarchive and ${request.mode}`, note: [program, ...args].join(" "), run }, read],
      };
    }
  }
}

/** Keys that were typed ahead were meant for the agent, so they must not answer the question. */
export function openBlockerMenu(state: BrowserState, attempt: LaunchAttempt, blocker: BrowserLaunchBlocker) {
  return openMenu({ ...state, queuedKeys: [], message: null }, buildMenu(state, attempt, blocker));
}
