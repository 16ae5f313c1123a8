import type { Instructions } from "../agent.ts";
import { defineMovableHome } from "../shared/profile.ts";

/** Claude Code truncates a longer name to this length and appends a hash. */
const LONGEST_NAME = 200;

function isFor(name: string, project: string): boolean {
  const encoded = project.replace(/[^a-zA-Z0-9]/g, "-");
  return name === encoded || (encoded.length > LONGEST_NAME && name.startsWith(`${encoded.slice(0, LONGEST_NAME)}-`));
}

export const claudeInstructions: Instructions = {
  homes: defineMovableHome("CLAUDE_CONFIG_DIR", ".claude").roots,
  global: {
    instruction: ["CLAUDE.md"],
    rule: ["rules/**/*.md"],
    memory: ["agent-memory/*/*.md"],
    skill: ["skills/*/SKILL.md"],
  },
  project: {
    instruction: ["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"],
    rule: [".claude/rules/**/*.md"],
    memory: [".claude/agent-memory/*/*.md", ".claude/agent-memory-local/*/*.md"],
    skill: [".claude/skills/*/SKILL.md"],
  },
  perProject: [{ under: "projects", files: { memory: ["memory/*.md"] }, isFor }],
};
