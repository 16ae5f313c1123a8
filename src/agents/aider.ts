import { basename } from "node:path";
import type { Agent } from "./agent.ts";
import { aiderInstructions } from "./aider/instructions.ts";
import { HISTORY, historiesUnder, reaches, rootsOf } from "./aider/places.ts";
import { deriveKey, rawRun, runsIn, textOfRun } from "./aider/runs.ts";
import { readRun } from "./aider/transcript.ts";
import { partsOfPath } from "./shared/source-paths.ts";

export const aider: Agent = {
  id: "aider",
  name: "Aider",
  short: "ai",
  color: "green",
  checked: "files",
  records: ["tools", "thinking", "tokens"],
  variables: ["AH_AIDER_PATHS", "AIDER_CHAT_HISTORY_FILE"],
  roots: rootsOf,
  reaches,
  places: (root) => [root],
  sources: (root, disk) => historiesUnder(root, disk).flatMap((file) => runsIn(file, disk)),
  sourcesInFile: runsIn,
  deriveKey,
  read: (source, out) => void readRun(textOfRun(source), source, out),
  raw: ({ path }) => rawRun(path),
  instructions: aiderInstructions,
  program: "aider",
  // Aider reloads the whole file, not one run of it. It takes no first prompt: after `--message` it exits.
  resume: ({ path }) => {
    const { file } = partsOfPath(path);
    return ["--restore-chat-history", ...(basename(file) === HISTORY ? [] : ["--chat-history-file", file])];
  },
  // Its model has no tool to open a file with.
  start: ({ reading }) => (reading ? ["--read", reading] : []),
};
