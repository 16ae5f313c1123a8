import type { Agent } from "./agent.ts";
import { agy } from "./agy.ts";
import { aider } from "./aider.ts";
import { amp } from "./amp.ts";
import { claude } from "./claude.ts";
import { cline } from "./cline.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { copilotVscode } from "./copilot-vscode.ts";
import { cursor } from "./cursor.ts";
import { droid } from "./droid.ts";
import { gemini } from "./gemini.ts";
import { grok } from "./grok.ts";
import { kimi } from "./kimi.ts";
import { kiro } from "./kiro.ts";
import { kiroIde } from "./kiro-ide.ts";
import { opencodeInstructions } from "./opencode/instructions.ts";
import { pi } from "./pi.ts";
import { qwen } from "./qwen.ts";
import { vibe } from "./vibe.ts";
import { workbuddy } from "./workbuddy.ts";

export const AGENTS: readonly Agent[] = [
  claude,
  codex,
  gemini,
  copilot,
  cursor,
  pi,
  grok,
  agy,
  kimi,
  kiro,
  kiroIde,
  workbuddy,
  cline,
  aider,
  qwen,
  copilotVscode,
  droid,
  vibe,
  amp,
];

/** Agents whose instruction files are listed, but whose sessions are not read. */
export const WITHOUT_READER: readonly Pick<Agent, "id" | "instructions">[] = [
  { id: "opencode", instructions: opencodeInstructions },
];
