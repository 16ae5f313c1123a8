import type { Agent } from "./agent.ts";
import { agyInstructions } from "./agy/instructions.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { copilotInstructions } from "./copilot/instructions.ts";
import { cursorInstructions } from "./cursor/instructions.ts";
import { geminiInstructions } from "./gemini/instructions.ts";
import { grok } from "./grok.ts";
import { kimi } from "./kimi.ts";
import { opencodeInstructions } from "./opencode/instructions.ts";
import { pi } from "./pi.ts";

export const AGENTS: readonly Agent[] = [claude, codex, pi, grok, kimi];

/** Agents whose instruction files are listed, but whose sessions are not read. */
export const WITHOUT_READER: readonly Pick<Agent, "id" | "instructions">[] = [
  { id: "gemini", instructions: geminiInstructions },
  { id: "copilot", instructions: copilotInstructions },
  { id: "cursor", instructions: cursorInstructions },
  { id: "agy", instructions: agyInstructions },
  { id: "opencode", instructions: opencodeInstructions },
];
