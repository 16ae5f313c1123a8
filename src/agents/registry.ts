import type { Agent } from "./agent.ts";
import { agy } from "./agy.ts";
import { aider } from "./aider.ts";
import { amp } from "./amp.ts";
import { claude } from "./claude.ts";
import { cline } from "./cline.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { copilotVscode } from "./copilot-vscode.ts";
import { crush } from "./crush.ts";
import { cursor } from "./cursor.ts";
import { droid } from "./droid.ts";
import { gemini } from "./gemini.ts";
import { goose } from "./goose.ts";
import { grok } from "./grok.ts";
import { hermes } from "./hermes.ts";
import { kilo } from "./kilo.ts";
import { kimi } from "./kimi.ts";
import { kiro } from "./kiro.ts";
import { kiroIde } from "./kiro-ide.ts";
import { odysseus } from "./odysseus.ts";
import { openclaw } from "./openclaw.ts";
import { opencode } from "./opencode.ts";
import { pi } from "./pi.ts";
import { qwen } from "./qwen.ts";
import { roo } from "./roo.ts";
import { vibe } from "./vibe.ts";
import { workbuddy } from "./workbuddy.ts";
import { zed } from "./zed.ts";

export const AGENTS: readonly Agent[] = [
  claude,
  codex,
  gemini,
  opencode,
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
  odysseus,
  qwen,
  copilotVscode,
  crush,
  droid,
  vibe,
  goose,
  amp,
  openclaw,
  hermes,
  zed,
  kilo,
  roo,
];
