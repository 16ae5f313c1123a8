import { declareStandalone, describeFields } from "../../command/declaration.ts";
import { REDACTION, SCOPE } from "../../command/shared-options.ts";

const OPTIONS = {
  path: { type: "text", place: "argument", value: "PATH", help: "A file or folder: say why it is or is not listed" },
  agent: { ...SCOPE.agent, help: "Show only this agent, in full; with PATH, the agent that wrote it" },
  ...REDACTION,
} as const;

export const doctor = declareStandalone(
  {
    name: "doctor",
    summary: "Check the agents, index, vault and settings, or say why a file is not listed",
    shortSummary: "what is wrong",
    details: [
      "For each agent it shows where ah looked, what it found, what it could not read and whether the program is installed.",
      "It runs even when ~/.ahrc, the index or the vault cannot be used, and exits with 1 if it finds a problem.",
    ],
    examples: [
      ["ah doctor", "check everything"],
      ["ah doctor --agent codex", "where it looks for one agent, even if nothing is there"],
      ["ah doctor ~/backup/3f2a9c1e.jsonl", "why this file is not listed, and how to add it"],
    ],
    options: OPTIONS,
    fields: {
      ok: "Whether no problem was found",
      problems: "The number of problems",
      ...describeFields(["agents", "index", "vault", "settings"], "What was checked, with its findings"),
      ...describeFields(
        ["path", "verdict", "contents"],
        "With PATH: why it is or is not listed, and the same for what it holds",
      ),
    },
    formats: ["json"],
  },
  async (values, host, caller) => (await import("./run.ts")).runDoctor(values, host, caller),
);
