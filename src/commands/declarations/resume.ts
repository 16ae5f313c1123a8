import { declare } from "../command.ts";
import { MATCHING, SCOPE, SESSION } from "./shared.ts";

export const RESUME_OPTIONS = {
  ...SESSION,
  extra_args: { type: "words", place: "rest", value: "ARGS", help: "Further arguments for the agent" },
  print: { type: "flag", help: "Print the command and run nothing" },
  prompt: { type: "text", value: "TEXT", help: "Start with this prompt, where the agent takes one" },
  fork: { type: "flag", help: "Go on in a copy, where the agent can" },
  cwd: { type: "text", value: "PATH", help: "Resume in this folder, not in the session's own" },
  force: { type: "flag", help: "Do not ask if the session is running or archived" },
  ...MATCHING,
  ...SCOPE,
} as const;

export const resume = declare(
  {
    name: "resume",
    summary: "Go back into a session, in its agent and its folder",
    details: ["The agent gets the terminal, and its exit status becomes that of ah."],
    examples: [
      ["ah resume", "the newest session in this folder"],
      ["ah resume 3f2a -- --model opus", "with further arguments for the agent"],
    ],
    options: RESUME_OPTIONS,
    formats: [],
  },
  async () => (await import("../resume.ts")).runResume,
);
