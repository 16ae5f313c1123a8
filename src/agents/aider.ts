import { basename } from "node:path";
import type { Agent } from "./agent.ts";
import { coversRoot, findHistoryFiles, HISTORY, listAiderRoots } from "./aider/history-files.ts";
import { aiderInstructions } from "./aider/instructions.ts";
import { deriveKey, listRunSources, readRawRun, readRunText } from "./aider/runs.ts";
import { readRun } from "./aider/transcript.ts";
import { splitSessionPath } from "./shared/source-paths.ts";

export const aider: Agent = {
  id: "aider",
  name: "Aider",
  short: "ai",
  color: "green",
  checked: "files",
  records: ["tools", "thinking", "tokens"],
  variables: ["AH_AIDER_PATHS", "AIDER_CHAT_HISTORY_FILE"],
  roots: listAiderRoots,
  reaches: coversRoot,
  places: (root) => [root],
  sources: (root, disk) => findHistoryFiles(root, disk).flatMap((file) => listRunSources(file, disk)),
  sourcesInFile: listRunSources,
  deriveKey,
  read: (source, out) => void readRun(readRunText(source), source, out),
  raw: ({ path }) => readRawRun(path),
  instructions: aiderInstructions,
  program: "aider",
  // Aider reloads the whole file, not one run of it. It takes no first prompt: after `--message` it exits.
  resume: ({ path }) => {
    const { file } = splitSessionPath(path);
    return ["--restore-chat-history", ...(basename(file) === HISTORY ? [] : ["--chat-history-file", file])];
  },
  // Its model has no tool to open a file with.
  start: ({ reading }) => (reading ? ["--read", reading] : []),
};
