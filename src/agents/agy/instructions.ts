import { join } from "node:path";
import type { Instructions } from "../agent.ts";

export const agyInstructions: Instructions = {
  // Antigravity uses Gemini CLI's folder, but no variable overrides it.
  homes: (host) => [join(host.home, ".gemini")],
  global: { rule: ["config/rules/*.md"], skill: ["config/skills/*/SKILL.md"] },
  project: { rule: [".agents/rules/*.md", ".agent/rules/*.md"], skill: [".agent/skills/*/SKILL.md"] },
};
