/** Handing a session off: the agent, the note, and the line to paste where the agent takes no prompt. */

import { agentOf, type Named } from "../../agents/roots.ts";
import { agentFor, takesPrompt } from "../../history/launch.ts";
import { span } from "../../model/line.ts";
import { shortPath } from "../../model/paths.ts";
import { ONLY_PROMPTS_LEFT } from "../../model/session.ts";
import { whyUnchangeable } from "../changing.ts";
import type { Answer } from "../effects.ts";
import { attemptAt, NOT_WHILE_PICKING, start } from "../launching.ts";
import type { Row } from "../protocol.ts";
import { begin, type Choice, type DialogOf, type State, say } from "../state.ts";
import { editorOf } from "../widgets/editor.ts";
import { DIM, safe } from "../widgets/theme.ts";

export function whyNoHandoff(state: State, row: Row): string | null {
  if (row.session.promptsOnly) return `It cannot be handed off. ${ONLY_PROMPTS_LEFT}`;
  return state.picking ? NOT_WHILE_PICKING : whyUnchangeable(state, row);
}

export function findAgents(state: State, row: Row): State {
  return begin(state, { type: "find-agents", row });
}

function askForNote(state: State, row: Row, to: Named): State {
  const { name } = agentOf(to);
  const { home, cwd } = state.context.host;
  const dialog: DialogOf<"prompt"> = {
    type: "prompt",
    title: `Hand off to ${name}`,
    placeholder: "what it should do next (optional)",
    editor: editorOf(""),
    explain: () => [
      span("Enter starts it on a masked record of the session, in ", DIM),
      safe(shortPath(row.folder ?? cwd, home), { color: "blue" }),
    ],
    submit: (next, note) => begin(next, { type: "package", row, to, note }),
  };
  return { ...state, dialog };
}

export function openAgents(state: State, row: Row, agents: readonly Named[]): State {
  if (agents.length === 0) return say({ ...state, held: [] }, "No agent that ah can start is installed", "error");
  const isOwn = ({ agent }: Named) => agent === row.session.agent;
  const choices = agents
    .toSorted((a, b) => Number(isOwn(a)) - Number(isOwn(b)))
    .map((to): Choice => {
      const notes = [isOwn(to) && "a fresh session", !takesPrompt(agentOf(to)) && "you paste the first prompt"];
      return {
        label: agentOf(to).name,
        note: notes.filter(Boolean).join("; "),
        run: (next) => askForNote(next, row, to),
      };
    });
  const intro = "The agent gets the digest, the plan, the changed files and the recent conversation.";
  return { ...state, dialog: { type: "menu", title: `Hand off ${row.session.title}`, intro, choices, index: 0 } };
}

export function startOnPackage(state: State, { row, request, paste }: Extract<Answer, { type: "packaged" }>): State {
  if (paste === null) return start(state, attemptAt(row, request));
  const attempt = { ...attemptAt(row, request), paste };
  const { name } = agentFor(row.session, request);
  const choices: Choice[] = [
    { label: "Copy the line and start", note: "", run: (next) => begin(next, { type: "copy-and-launch", attempt }) },
    { label: "Start without copying", note: "the line is printed first", run: (next) => start(next, attempt) },
  ];
  const title = `Paste this as the first prompt in ${name}`;
  return { ...state, held: [], dialog: { type: "menu", title, intro: paste, choices, index: 0 } };
}
