/** `ah --help`: every command on one screen of 80 columns. */
import { ALL_GROUPS } from "./declarations.ts";
import { ABOUT } from "./help.ts";

/** What each command is for, in what half a line leaves: 26 characters. */
export const GLOSSES: Readonly<Record<string, string>> = {
  find: "sessions, ranked by words",
  log: "sessions, newest first",
  search: "passages, by a regex",
  project: "folders with sessions",
  agent: "each agent's session count",
  memory: "agents' instruction files",
  show: "a transcript",
  digest: "a session or week in brief",
  context: "where you left off here",
  status: "what is working or waiting",
  resume: "go back into a session",
  handoff: "go on in another agent",
  calls: "tool calls and prompts",
  errors: "calls that failed",
  edits: "who changed a file",
  incidents: "risky commands",
  diff: "a session's edits",
  plan: "its plan and checklist",
  compare: "two sessions side by side",
  why: "what led to a line of code",
  stats: "tokens and cost",
  report: "the same as charts",
  wrapped: "your year as a story",
  lesson: "rules for your agents",
  review: "runs that went in circles",
  impact: "before and after ah",
  mark: "pin, name or hide",
  vault: "see or restore kept copies",
  forget: "drop a session from ah",
  sync: "update index and vault now",
  doctor: "find out what is wrong",
  "list-agents": "the agents that ah reads",
  setup: "give agents the history",
  uninstall: "undo ah setup",
  mcp: "the MCP server",
  hook: "answer an agent's hook",
  completion: "make Tab complete",
  man: "the manual page",
};

export function overview(): string[] {
  const groups = Object.entries(ALL_GROUPS).flatMap(([title, commands]) => {
    const cells = commands.map(({ name }) => `  ${name.padEnd(12)}${GLOSSES[name]}`.padEnd(40));
    const rows = cells.flatMap((cell, i) => (i % 2 === 0 ? `${cell}${cells[i + 1] ?? ""}`.trimEnd() : []));
    return [title, ...rows];
  });
  return [
    ABOUT,
    "",
    "  ah [WORDS]  Open the browser: type to search, Tab to read, Enter to resume",
    "  ah --demo   Browse a made-up history",
    "",
    ...groups,
    "",
    "Most commands look at the current folder; -a looks everywhere.",
    "  ah help filters   The ways to choose sessions: --since, --agent, -q and more",
    "  ah help COMMAND   A command's options and examples",
  ];
}
