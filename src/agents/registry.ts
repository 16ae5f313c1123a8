import type { Agent } from "./agent.ts";

export const AGENTS: readonly Agent[] = [];
