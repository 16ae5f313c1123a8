import type { Instructions } from "../agent.ts";
import { defineMovableHome } from "../shared/profile.ts";

export const copilotInstructions: Instructions = {
  homes: defineMovableHome("COPILOT_HOME", ".copilot").roots,
  global: { instruction: ["copilot-instructions.md"], rule: ["instructions/*.instructions.md"] },
  project: { instruction: [".github/copilot-instructions.md"], rule: [".github/instructions/**/*.instructions.md"] },
};
