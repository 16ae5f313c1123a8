import { declareStandalone } from "../../command/declare.ts";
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

const SETUP = {
  ...COMMON,
  hooks: { type: "flag", help: "Also add hooks: a primer when a session starts, copies for the vault when it stops" },
} as const;
const UNINSTALL = { ...COMMON, no_hooks: { type: "flag", help: "Leave out the hooks" } } as const;

const FIELDS = {
  dry_run: "Whether nothing was changed",
  changes: "A list of {agent, part, path, result, reason}",
  notes: "What to bear in mind, as a list",
} as const;

export type SetupValues = Values<typeof SETUP & typeof UNINSTALL>;

export const setup = declareStandalone(
  {
    name: "setup",
    changes: true,
    summary: "Give the installed agents the history: MCP server, skills and a paragraph of instructions",
    details: [
      "All else in their files stays as written. A file that cannot be edited is named and left alone, and the exit status is then 1.",
      "Run it again after moving ah or Node.js.",
    ],
    examples: [
      ["ah setup --dry-run", "see what would change"],
      ["ah setup --hooks --agent claude,codex", "two agents, with hooks"],
    ],
    options: SETUP,
    fields: FIELDS,
    formats: ["json"],
  },
  async (values, host, caller) => (await import("./run.ts")).runSetup(values, host, caller),
);

export const uninstall = declareStandalone(
  {
    name: "uninstall",
    changes: true,
    summary: "Remove what ah setup added",
    details: ["Your own later edits stay, and so does the vault."],
    examples: [["ah uninstall --agent codex", "from one agent"]],
    options: UNINSTALL,
    fields: FIELDS,
    formats: ["json"],
  },
  async (values, host, caller) => (await import("./run.ts")).runUninstall(values, host, caller),
);
