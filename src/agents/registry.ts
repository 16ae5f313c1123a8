import type { Agent } from "./agent.ts";
import { codex } from "./codex.ts";

export const AGENTS: readonly Agent[] = [codex];
