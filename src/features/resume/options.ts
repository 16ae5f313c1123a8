import { MATCHING, REDACTION, SCOPE, SESSION } from "../../command/shared-options.ts";

export const RESUME_OPTIONS = {
  ...SESSION,
  extra_args: { type: "words", place: "rest", value: "ARGS", help: "Further arguments for the agent" },
  print: { type: "flag", help: "Print the command and run nothing" },
  prompt: { type: "text", value: "TEXT", help: "Start with this prompt, if the agent accepts one" },
  fork: { type: "flag", help: "Resume a copy of the session, if the agent can fork" },
  in: { type: "text", value: "AGENT", help: "Continue in a new session of this agent, with the conversation" },
  at: { type: "text", value: "POSITION", help: "Fork at the end of the turn with this position, from search or find" },
  budget: {
    type: "count",
    value: "CHARS",
    help: "With --in or --at: copy at most this many characters; 0 sets no limit",
  },
  cwd: { type: "text", value: "PATH", help: "Resume in this folder, not in the session's own" },
  restore: { type: "flag", help: "If only the vault's copy is left, restore the session first" },
  force: { type: "flag", help: "Do not ask if the session is already running" },
  reopen: { type: "flag", help: "Reopen in tmux windows what a reboot or a crash cut off" },
  dismiss: { type: "flag", help: "Stop listing those sessions as cut off, and reopen none" },
  ...MATCHING,
  ...SCOPE,
  ...REDACTION,
} as const;
