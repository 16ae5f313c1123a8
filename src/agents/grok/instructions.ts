import { getBaseName } from "../../model/paths.ts";
import type { Instructions } from "../agent.ts";
import { isInUse } from "../shared/in-use.ts";
import { defineMovableHome } from "../shared/profile.ts";

const normalizeName = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** The name is `SLUG-HASH`. What goes into the hash is not known, so only the slug is compared. */
function isFor(name: string, project: string): boolean {
  return normalizeName(name.replace(/-[0-9a-f]{8}$/, "")) === normalizeName(getBaseName(project));
}

export const grokInstructions: Instructions = {
  homes: defineMovableHome("GROK_HOME", ".grok").roots,
  global: {
    instruction: ["AGENTS.md"],
    rule: ["rules/*.md"],
    memory: ["memory/MEMORY.md", "memory-v2/global/topics/*.md"],
  },
  project: { instruction: ["AGENT.md", "Agents.md"], rule: [".grok/rules/*.md"] },
  perProject: [
    { under: "memory", files: { memory: ["MEMORY.md"] }, isFor, isByName: true },
    { under: "memory-v2/workspaces", files: { memory: ["topics/*.md"] }, isFor, isByName: true },
  ],
  more: (place) =>
    !place.global && isInUse(place) ? { instruction: ["CLAUDE.md", "Claude.md", "CLAUDE.local.md"] } : {},
};
