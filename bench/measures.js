import { appends } from "./measures/appends.js";
import { browserMemory } from "./measures/browser-memory.js";
import { againstNode, rareSearch } from "./measures/commands.js";
import { firstFrame } from "./measures/first-frame.js";
import { fullIndex } from "./measures/full-index.js";
import { hookBeforeCall } from "./measures/hook.js";
import { idle } from "./measures/idle.js";
import { keyToPaint, lostKeys } from "./measures/keys.js";
import { mcp } from "./measures/mcp.js";
import { needles } from "./measures/needles.js";
import { reader } from "./measures/reader.js";
import { keyToResults, keyToSettledPage, SENTENCES } from "./measures/results.js";
import { tokens } from "./measures/tokens.js";
import { vaultFirstPass } from "./measures/vault.js";

/**
 * A measure takes the workspace and returns rows for the report. To time a whole command, add a line like that of
 * `log`.
 */
export const MEASURES = {
  needles,
  "first-frame": firstFrame,
  paint: keyToPaint,
  results: keyToResults,
  sentences: keyToSettledPage,
  memory: browserMemory,
  index: fullIndex,
  vault: vaultFirstPass,
  appends,
  search: rareSearch,
  reader,
  idle,
  mcp,
  hook: hookBeforeCall,
  "lost-keys": lostKeys,
  version: againstNode(["--version"], () => 1.5),
  log: againstNode(["log", "-a"], ({ log }) => log),
  "find-sentence": againstNode(["find", ...SENTENCES[0].split(" ")], ({ find }) => find),
  "find-typo": againstNode(["find", "kuberntes"], ({ find }) => find),
  stats: againstNode(["stats", "-a"], ({ report }) => report),
  tokens,
  errors: againstNode(["errors", "-a"], ({ report }) => report),
  edits: againstNode(["edits", "*.ts", "-a"], ({ report }) => report),
  incidents: againstNode(["incidents", "-a"], ({ report }) => report),
};

/** What is measured on a folder of tiny sessions, unless other measures are named. */
export const FOR_TINY = ["index", "log", "search", "first-frame"];
