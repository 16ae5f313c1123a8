import { basename, join } from "node:path";
import { expandPath } from "../config/host.ts";
import { asRecord, asTexts } from "../model/json.ts";
import { isWithin } from "../model/paths.ts";
import type { Agent, Instructions } from "./agent.ts";
import { coversRoot, findHistoryFiles, HISTORY, isFixed, listAiderRoots } from "./aider/history-files.ts";
import { deriveKey, listRunSources, readRawRun, readRunText } from "./aider/runs.ts";
import { readRun } from "./aider/transcript.ts";
import { splitSessionPath } from "./shared/source-paths.ts";
import type { TrackedFs } from "./shared/tracked-fs.ts";

async function readConfiguredFiles(folder: string, disk: TrackedFs): Promise<string[]> {
  const path = join(folder, ".aider.conf.yml");
  const settings = disk.text(path);
  if (!settings) return [];
  const { parse } = await import("yaml");
  try {
    return asTexts([asRecord(parse(settings, { logLevel: "error" })).read].flat());
  } catch {
    disk.fail(path, "not valid YAML");
    return [];
  }
}

/** Aider reads only the files that its settings name under `read`. A relative name is looked for in the project. */
const instructions: Instructions = {
  homes: ({ home }) => [home],
  more: async ({ folder, global, host, disk }) => {
    const own = await readConfiguredFiles(folder, disk);
    const names = global ? own.filter(isFixed) : [...own, ...(await readConfiguredFiles(host.home, disk))];
    const paths = names.map((name) => expandPath(name, { ...host, cwd: folder }));
    // A project's settings are untrusted, and must not expose the user's other files.
    return { instruction: paths.filter((path) => global || isWithin(path, folder)) };
  },
};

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
  instructions,
  program: "aider",
  // Aider reloads the whole file, not one run of it. It takes no first prompt: after `--message` it exits.
  resume: ({ path }, { elsewhere }) => {
    const { file } = splitSessionPath(path);
    return [
      "--restore-chat-history",
      ...(basename(file) === HISTORY && !elsewhere ? [] : ["--chat-history-file", file]),
    ];
  },
  // Its model has no tool to open a file with.
  start: ({ reading }) => (reading ? ["--read", reading] : []),
};
