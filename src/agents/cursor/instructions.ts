import type { Instructions } from "../agent.ts";
import { movableHome } from "../shared/profile.ts";

export const cursorInstructions: Instructions = {
  homes: movableHome("CURSOR_DATA_DIR", ".cursor").roots,
  global: { rule: ["rules/**/*.mdc"], skill: ["skills/*/SKILL.md"] },
  project: { instruction: [".cursorrules"], rule: [".cursor/rules/**/*.mdc"], skill: [".cursor/skills/*/SKILL.md"] },
};
