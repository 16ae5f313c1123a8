import type { Instructions } from "../agent.ts";
import { movableHome } from "../shared/profile.ts";

export const codexInstructions: Instructions = {
  homes: movableHome("CODEX_HOME", ".codex").roots,
  global: {
    instruction: ["AGENTS.md", "AGENTS.override.md"],
    memory: ["memories/**/*.md"],
    skill: ["skills/*/SKILL.md"],
  },
  project: { instruction: ["AGENTS.override.md"], skill: [".codex/skills/*/SKILL.md"] },
};
