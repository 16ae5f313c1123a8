import { measureBrowserActions } from "./measures/actions.js";
import { measureAppends } from "./measures/appends.js";
import { measureBrowserMemory } from "./measures/browser-memory.js";
import { createCommandMeasure, measureRareSearch, measureScans } from "./measures/commands.js";
import { measureEveryTool, measureLibrary } from "./measures/every-call.js";
import { measureCommandMemory, measureEveryCommand, measureSessionCommands } from "./measures/every-command.js";
import { measureFirstFrame } from "./measures/first-frame.js";
import { measureBusyIndex, measureFullIndex } from "./measures/full-index.js";
import { measureEveryHook, measureHookBeforeCall } from "./measures/hook.js";
import { measureIdle } from "./measures/idle.js";
import { measureKeyToPaint, measureLostKeys } from "./measures/keys.js";
import { measureLivePaint } from "./measures/live.js";
import { measureMcp } from "./measures/mcp.js";
import { measureNeedles } from "./measures/needles.js";
import { measureReader } from "./measures/reader.js";
import { measureKeyToResults, measureKeyToSettledPage, SENTENCES } from "./measures/results.js";
import { measureStatusLine } from "./measures/status-line.js";
import { measureTokens } from "./measures/tokens.js";
import { measureFirstBackup } from "./measures/vault.js";

/**
 * A measure takes the workspace and returns rows for the report. To time a whole command, add a line like that of
 * `log`.
 */
export const MEASURES = {
  needles: measureNeedles,
  "first-frame": measureFirstFrame,
  paint: measureKeyToPaint,
  live: measureLivePaint,
  results: measureKeyToResults,
  sentences: measureKeyToSettledPage,
  memory: measureBrowserMemory,
  index: measureFullIndex,
  vault: measureFirstBackup,
  appends: measureAppends,
  search: measureRareSearch,
  reader: measureReader,
  idle: measureIdle,
  mcp: measureMcp,
  hook: measureHookBeforeCall,
  "lost-keys": measureLostKeys,
  version: createCommandMeasure(["--version"], () => 1.5),
  log: createCommandMeasure(["log", "-a"], ({ log }) => log),
  "find-sentence": createCommandMeasure(["find", ...SENTENCES[0].split(" ")], ({ find }) => find),
  "find-typo": createCommandMeasure(["find", "kuberntes"], ({ find }) => find),
  "status-line": measureStatusLine,
  stats: createCommandMeasure(["stats", "-a"], ({ report }) => report),
  tokens: measureTokens,
  errors: createCommandMeasure(["errors", "-a"], ({ report }) => report),
  edits: createCommandMeasure(["edits", "*.ts", "-a"], ({ report }) => report),
  incidents: createCommandMeasure(["incidents", "-a"], ({ report }) => report),
  scans: measureScans,
  commands: measureEveryCommand,
  "command-memory": measureCommandMemory,
  "large-session": measureSessionCommands,
  tools: measureEveryTool,
  library: measureLibrary,
  hooks: measureEveryHook,
  actions: measureBrowserActions,
  "busy-index": measureBusyIndex,
};

/** What is measured on a folder of tiny sessions, unless other measures are named. */
export const FOR_TINY = ["index", "log", "search", "first-frame", "status-line"];

/** The measures that need no planted texts and change no history. */
export const FOR_REAL = [
  "index",
  "first-frame",
  "scans",
  "commands",
  "large-session",
  "tools",
  "library",
  "hooks",
  "actions",
];
