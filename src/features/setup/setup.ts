import { declareStandalone } from "../../command/declaration.ts";
import { SETUP, UNINSTALL } from "./options.ts";

const FIELDS = {
  dry_run: "Whether nothing was changed",
  changes: "A list of {agent, part, path, result, reason}",
  notes: "What to bear in mind, as a list",
} as const;

export const setup = declareStandalone(
  {
    name: "setup",
    changes: true,
    summary: "Connect the installed agents to ah: MCP server, skills and a paragraph of instructions",
    shortSummary: "connect your agents",
    details: [
      "The rest of their files is preserved. A file that cannot be edited is reported and left alone, and the exit status is then 1.",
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
    shortSummary: "undo ah setup",
    details: ["Your own later edits stay, and so does the vault."],
    examples: [["ah uninstall --agent codex", "from one agent"]],
    options: UNINSTALL,
    fields: FIELDS,
    formats: ["json"],
  },
  async (values, host, caller) => (await import("./run.ts")).runUninstall(values, host, caller),
);
