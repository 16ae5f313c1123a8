/** Handing a session off, whole or as a summary: the agent, the note, and the line to paste where the agent takes no prompt. */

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

function askForNote(state: BrowserState, row: ListRow, to: AgentRef, whole: boolean): BrowserState {
  const { home, cwd } = state.context.host;
  const material = whole ? "the conversation" : "a summary";
  return openPrompt(state, {
    title: `Hand off to ${getAgent(to).name}`,
    placeholder: "what it should do next (optional)",
    explain: () => [
      toSpan(`${getKeyLabel(state, "dialog.accept")} starts it on ${material}, secrets masked, in `, DIM),
      toSafeSpan(shortenPath(row.folder ?? cwd, home), THEME.project),
    ],
    submit(next, note) {
      if (!whole) return startTask(next, { type: "prepare-handoff", row, to, note });
      const attempt = createLaunchAttempt(row, { mode: "new", agent: to, prompt: note.trim() || undefined });
      return startLaunch(next, { ...attempt, copy: {} });
    },
  });
}

function openSummaryAgents(state: BrowserState, row: ListRow, agents: readonly AgentRef[]): BrowserState {
  const isOwn = ({ agent }: AgentRef) => agent === row.session.agent;
  const choices = agents
    .toSorted((a, b) => Number(isOwn(a)) - Number(isOwn(b)))
    .map((to): Choice => {
      const agent = getAgent(to);
      const notes = [isOwn(to) && "a fresh session", !acceptsInitialPrompt(agent) && "you paste the first prompt"];
      const run = (next: BrowserState) => askForNote(next, row, to, false);
      return { label: agent.name, note: notes.filter(Boolean).join("; "), run };
    });
  const intro = "The agent gets a summary: the digest, the plan, the changed files and the recent conversation.";
  return openMenu(state, { title: `Hand off ${row.session.title}`, intro, choices });
}

/** The agents that can take the whole conversation come first. */
export function openAgents(state: BrowserState, row: ListRow, agents: readonly AgentRef[]): BrowserState {
  if (agents.length === 0)
    return showMessage({ ...state, queuedKeys: [] }, "No agent that ah can start is installed", "error");
  const targets = agents.filter((to) => getAgent(to).writer && to.agent !== row.session.agent);
  if (targets.length === 0) return openSummaryAgents(state, row, agents);
  const choices: Choice[] = [
    ...targets.map((to) => ({
      label: getAgent(to).name,
      note: "with the whole conversation",
      run: (next: BrowserState) => askForNote(next, row, to, true),
    })),
    { label: "Any agent…", note: "with a summary", run: (next) => openSummaryAgents(next, row, agents) },
  ];
  const intro = "A new session opens in the agent. This one stays as it is.";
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
