/** Forking a session at the end of the turn that the reader's cursor is in. */
import { type AgentRef, getAgent } from "../../agents/roots.ts";
import { FILES_STAY } from "../../history/launch.ts";
import { createLaunchAttempt, startLaunch } from "../launching.ts";
import type { ListRow } from "../protocol.ts";
import { getTranscriptView } from "../reading/transcript-view.ts";
import { type BrowserState, type Choice, openMenu, showMessage, startTask } from "../state.ts";
import { explainNoHandoff } from "./handoff.ts";

export function requestForkAtTurn(state: BrowserState): BrowserState {
  const [row, view] = [state.reader?.row, getTranscriptView(state)];
  if (!row || !view) return state;
  const refusal =
    explainNoHandoff(state, row) ??
    (view.page.session.key !== row.session.key ? "A subagent cannot be forked. Go back to its parent." : null) ??
    (view.step.rewound ? "This turn was rewound. Choose another." : null);
  return refusal ? showMessage(state, refusal) : startTask(state, { type: "find-agents", row, at: view.step.number });
}

export function openForkAtTurn(state: BrowserState, row: ListRow, agents: readonly AgentRef[], at: number) {
  const isOwn = ({ agent }: AgentRef) => agent === row.session.agent;
  const choices = agents
    .filter((to) => getAgent(to).writer)
    .toSorted((a, b) => Number(isOwn(b)) - Number(isOwn(a)))
    .map((to): Choice => {
      const attempt = createLaunchAttempt(row, { mode: "new", agent: isOwn(to) ? undefined : to });
      const run = (next: BrowserState) => startLaunch(next, { ...attempt, copy: { at } });
      return { label: `In ${getAgent(to).name}`, note: isOwn(to) ? "" : "secrets masked", run };
    });
  if (choices.length === 0)
    return showMessage({ ...state, queuedKeys: [] }, "No installed agent can open part of a session", "error");
  const prompts = state.transcript.shown?.page.overview.prompts ?? [];
  const index = Math.max(
    0,
    prompts.findLastIndex(({ number }) => number <= at),
  );
  const turn = prompts[index];
  const title = turn ? `Fork after turn ${index + 1} of ${prompts.length}: ${turn.text}` : "Fork after this turn";
  return openMenu(state, {
    title,
    intro: `The new session has everything up to the end of this turn. ${FILES_STAY}`,
    choices,
  });
}
