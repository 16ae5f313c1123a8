import { appends } from "./measures/appends.js";
import { againstNode, rareSearch } from "./measures/commands.js";
import { firstFrame } from "./measures/first-frame.js";
import { fullIndex } from "./measures/full-index.js";
import { hookBeforeCall } from "./measures/hook.js";
import { idle } from "./measures/idle.js";
import { keyToPaint, lostKeys } from "./measures/keys.js";
import { mcp } from "./measures/mcp.js";
import { needles } from "./measures/needles.js";
import { reader } from "./measures/reader.js";
import { keyToResults } from "./measures/results.js";
import { tokens } from "./measures/tokens.js";
import { vaultFirstPass } from "./measures/vault.js";

/** A measure takes the workspace and gives rows for the report. For a whole command, add an `againstNode` line. */
export const MEASURES = {
  needles,
  "first-frame": firstFrame,
  paint: keyToPaint,
  results: keyToResults,
  index: fullIndex,
  vault: vaultFirstPass,
  appends,
  search: rareSearch,
  reader,
  idle,
  mcp,
  hook: hookBeforeCall,
  "lost-keys": lostKeys,
  version: againstNode(["--version"], 1.5),
  log: againstNode(["log", "-a"], 6),
  stats: againstNode(["stats", "-a"], 12),
  tokens,
  errors: againstNode(["errors", "-a"], 12),
  edits: againstNode(["edits", "*.ts", "-a"], 12),
  incidents: againstNode(["incidents", "-a"], 12),
};
