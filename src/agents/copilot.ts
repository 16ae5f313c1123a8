import { join } from "node:path";
import type { Agent } from "./agent.ts";
import { copilotInstructions } from "./copilot/instructions.ts";
import { listSources, liveSessions, STATE_FOLDER, sourcesInFile } from "./copilot/sources.ts";
import { rawSubagent } from "./copilot/subagents.ts";
import { readTranscript } from "./copilot/transcript.ts";
import { copilotFormat } from "./known-formats.ts";
import { wireCopilot } from "./setup-targets.ts";
import { interactivePrompt } from "./shared/first-prompt.ts";
import { movableHome } from "./shared/profile.ts";

const promptArguments = interactivePrompt("--interactive");

export const copilot: Agent = {
  id: "copilot",
  name: "GitHub Copilot CLI",
  short: "cp",
  color: "magenta",
  checked: "files",
  known: copilotFormat,
  records: ["tools", "thinking", "tokens", "subagents", "plans"],
  ...movableHome("COPILOT_HOME", ".copilot"),
  places: (root) => [join(root, STATE_FOLDER)],
  sources: listSources,
  sourcesInFile,
  read: readTranscript,
  raw: (session) => (session.subagent ? rawSubagent(session.path) : undefined),
  live: liveSessions,
  wire: wireCopilot,
  instructions: copilotInstructions,
  tellsChildren: { session: "COPILOT_AGENT_SESSION_ID", marker: "COPILOT_CLI" },
  program: "copilot",
  installedAt: ({ home }) => [join(home, ".local/bin/copilot")],
  resume: (session, options) => ["--resume", session.id, ...promptArguments(options)],
  start: promptArguments,
};
