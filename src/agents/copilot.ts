import { dirname, join } from "node:path";
import type { Agent } from "./agent.ts";
import { copilotInstructions } from "./copilot/instructions.ts";
import { listCopilotLiveSessions, listCopilotSources, listSourcesInFile, STATE_FOLDER } from "./copilot/sources.ts";
import { readRawSubagent } from "./copilot/subagents.ts";
import { readCopilotTranscript } from "./copilot/transcript.ts";
import { copilotFormat } from "./known-formats.ts";
import { findCopilotTargets } from "./setup-targets.ts";
import { definePromptOption } from "./shared/first-prompt.ts";
import { defineMovableHome } from "./shared/profile.ts";

const toPromptArguments = definePromptOption("--interactive");

export const copilot: Agent = {
  id: "copilot",
  name: "GitHub Copilot CLI",
  short: "cp",
  color: "magenta",
  checked: "files",
  known: copilotFormat,
  records: ["tools", "thinking", "tokens", "subagents", "plans"],
  ...defineMovableHome("COPILOT_HOME", ".copilot"),
  places: (root) => [join(root, STATE_FOLDER)],
  sources: listCopilotSources,
  sourcesInFile: listSourcesInFile,
  read: readCopilotTranscript,
  raw: (session) => (session.subagent ? readRawSubagent(session.path) : undefined),
  live: listCopilotLiveSessions,
  setupTargets: findCopilotTargets,
  instructions: copilotInstructions,
  childEnv: { session: "COPILOT_AGENT_SESSION_ID", marker: "COPILOT_CLI" },
  program: "copilot",
  installedAt: ({ home }) => [join(home, ".local/bin/copilot")],
  // Without -C, it goes back to the session's own folder if that still exists.
  resume: ({ id }, options) => [
    "--resume",
    id,
    ...(options.elsewhere ? ["-C", options.elsewhere] : []),
    ...toPromptArguments(options),
  ],
  writer: async () => (await import("./copilot/writer.ts")).createCopilotWriter(toPromptArguments),
  readLimit: 20_000,
  start: (options) => [
    ...(options.reading ? ["--add-dir", dirname(options.reading)] : []),
    ...toPromptArguments(options),
  ],
};
