/** Handing a session off: the agent, the note, and the line to paste where the agent takes no prompt. */

import { type AgentRef, getAgent } from "../../agents/roots.ts";
import { acceptsInitialPrompt, getLaunchAgent } from "../../history/launch.ts";
import { toSpan } from "../../model/line.ts";
import { shortenPath } from "../../model/paths.ts";
import { ONLY_PROMPTS_LEFT } from "../../model/session.ts";
import type { PreparedHandoff } from "../effects.ts";
import { createLaunchAttempt, NOT_WHILE_PICKING, startLaunch } from "../launching.ts";
import type { ListRow } from "../protocol.ts";
import { explainUnchangeable } from "../session-changes.ts";
import { type BrowserState, type Choice, openMenu, openPrompt, showMessage, startTask } from "../state.ts";
import { getKeyLabel } from "../widgets/bindings.ts";
import { DIM, THEME, toSafeSpan } from "../widgets/theme.ts";

export function explainNoHandoff(state: BrowserState, row: ListRow): string | null {
  if (row.session.promptsOnly) return `It cannot be handed off. ${ONLY_PROMPTS_LEFT}`;
  return state.picking ? NOT_WHILE_PICKING : explainUnchangeable(state, row);
}

export function requestAgents(state: BrowserState, row: ListRow): BrowserState {
  return startTask(state, { type: "find-agents", row });
}

function askForNote(state: BrowserState, row: ListRow, to: AgentRef): BrowserState {
  const { name } = getAgent(to);
  const { home, cwd } = state.context.host;
  return openPrompt(state, {
    title: `Hand off to ${name}`,
    placeholder: "what it should do next (optional)",
    explain: () => [
      toSpan(`${getKeyLabel(state, "dialog.accept")} starts it on a masked record of the session, in `, DIM),
      toSafeSpan(shortenPath(row.folder ?? cwd, home), THEME.project),
    ],
    submit: (next, note) => startTask(next, { type: "prepare-handoff", row, to, note }),
  });
}

export function openAgents(state: BrowserState, row: ListRow, agents: readonly AgentRef[]): BrowserState {
  if (agents.length === 0)
    return showMessage({ ...state, queuedKeys: [] }, "No agent that ah can start is installed", "error");
  const isOwn = ({ agent }: AgentRef) => agent === row.session.agent;
  const choices = agents
    .toSorted((a, b) => Number(isOwn(a)) - Number(isOwn(b)))
    .map((to): Choice => {
      const agent = getAgent(to);
      const notes = [isOwn(to) && "a fresh session", !acceptsInitialPrompt(agent) && "you paste the first prompt"];
      return { label: agent.name, note: notes.filter(Boolean).join("; "), run: (next) => askForNote(next, row, to) };
    });
  const intro = "The agent gets the digest, the plan, the changed files and the recent conversation.";
  return openMenu(state, { title: `Hand off ${row.session.title}`, intro, choices });
}

export function startHandoff(state: BrowserState, { row, request, paste }: PreparedHandoff): BrowserState {
  if (paste === null) return startLaunch(state, createLaunchAttempt(row, request));
  const attempt = { ...createLaunchAttempt(row, request), paste };
  const { name } = getLaunchAgent(row.session, request);
  const choices: Choice[] = [
    { label: "Copy the line and start", run: (next) => startTask(next, { type: "copy-and-launch", attempt }) },
    { label: "Start without copying", note: "the line is printed first", run: (next) => startLaunch(next, attempt) },
  ];
  const title = `Paste this as the first prompt in ${name}`;
  return openMenu({ ...state, queuedKeys: [] }, { title, intro: paste, choices });
}
