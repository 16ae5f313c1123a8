import type { Values } from "../../command/options.ts";

const COMMON = {
  agent: { type: "list", value: "AGENTS", help: "Only these agents" },
  skip: { type: "list", value: "AGENTS", help: "Not these agents" },
  dry_run: { type: "flag", help: "Show each change in full, and make none" },
  interactive: { type: "flag", short: "i", help: "Ask before each change" },
  no_server: { type: "flag", help: "Leave out the MCP server" },
  no_skills: { type: "flag", help: "Leave out the skills" },
  no_instructions: { type: "flag", help: "Leave out the paragraph in the instruction files" },
} as const;

export const SETUP = {
  ...COMMON,
  hooks: { type: "flag", help: "Also add hooks: a primer when a session starts, copies for the vault when it stops" },
} as const;
export const UNINSTALL = { ...COMMON, no_hooks: { type: "flag", help: "Leave out the hooks" } } as const;

export type SetupValues = Values<typeof SETUP & typeof UNINSTALL>;
