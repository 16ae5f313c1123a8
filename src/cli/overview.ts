/** `ah --help`: every command on a screen of 80 by 24, with a line left for the prompt. */
import { ALL_GROUPS } from "./declarations.ts";
import { ABOUT } from "./help.ts";

/** What each command is for, in what half a line leaves: 22 characters. */
export const GLOSSES: Readonly<Record<string, string>> = {
  find: "sessions, by words",
  log: "sessions, newest first",
  search: "passages, by a regex",
  project: "folders with sessions",
  agent: "sessions per agent",
  memory: "instruction files",
  show: "a transcript",
  digest: "a session or a week",
  context: "where you left off",
  status: "what works or waits",
  resume: "back into a session",
  handoff: "go on in another agent",
  calls: "tool calls",
  errors: "calls that failed",
  edits: "who changed a file",
  incidents: "risky commands",
  diff: "a session's edits",
  plan: "its plan and checklist",
  compare: "two sessions",
  why: "what led to a line",
  stats: "tokens and cost",
  report: "the same as charts",
  wrapped: "your year as a story",
  lesson: "rules for agents",
  review: "wasteful runs",
  impact: "before and after ah",
  mark: "pin, name or hide",
  vault: "the copies ah keeps",
  forget: "drop a session",
  sync: "update index and vault",
  doctor: "what is wrong",
  "list-agents": "the agents ah reads",
  setup: "connect your agents",
  uninstall: "undo ah setup",
  mcp: "the MCP server",
  hook: "answer an agent's hook",
  completion: "make Tab complete",
  man: "the manual page",
};

const TITLE_CELLS = 12;
const COMMAND_CELLS = 34;

export function overview(): string[] {
  const groups = Object.entries(ALL_GROUPS).flatMap(([title, commands]) => {
    const titleLines = title.match(/\S.{0,9}(?= |$)/g) ?? [];
    const cells = commands.map(({ name }) => `${name.padEnd(11)} ${GLOSSES[name]}`.padEnd(COMMAND_CELLS));
    const rows = cells.flatMap((cell, i) => (i % 2 === 0 ? `${cell}${cells[i + 1] ?? ""}`.trimEnd() : []));
    return rows.map((row, i) => (titleLines[i] ?? "").padEnd(TITLE_CELLS) + row);
  });
  return [
    ABOUT,
    "Usage: ah [WORDS] to browse, ah --demo to try a made-up history, or ah COMMAND",
    ...groups,
    "Most look in this folder, -a in all. See ah help COMMAND and ah help filters.",
  ];
}
