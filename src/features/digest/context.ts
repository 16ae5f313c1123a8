import { declare } from "../../command/declare.ts";
import type { Values } from "../../command/options.ts";
import { BUDGET, MATCHING, REDACTION, SCOPE } from "../../command/shared-options.ts";

const { all: _all, here: _here, ...FILTERS } = SCOPE;

const OPTIONS = {
  full: { type: "flag", help: "Give the whole digest of five sessions, not the last exchange of three" },
  worktree: { type: "flag", help: "Only this worktree, not the repository's others" },
  out: { type: "text", value: "FILE", help: "Write the Markdown to this file, for you alone to read" },
  ...BUDGET,
  ...REDACTION,
  ...MATCHING,
  ...FILTERS,
  dir: { ...SCOPE.dir, help: "The repository that holds this folder, in place of the current one" },
} as const;
export type ContextValues = Values<typeof OPTIONS>;

export const context = declare(
  {
    name: "context",
    summary: "Show where you left off in this repository",
    details: [
      "Prints, as Markdown, the newest sessions of every agent in detail and older ones as headlines, with their branches. Secrets are masked. The budget is 6000 characters, or 24000 with --full.",
    ],
    examples: [
      ["ah context", "this repository, with its subfolders and worktrees"],
      ["ah context --worktree --budget 1500", "a small primer for this worktree"],
      ["ah context --full --out context.md", "in more detail, to a file"],
    ],
    options: OPTIONS,
    fields: {
      project: "The place that is covered",
      repository: "The place that is covered",
      folder: "The place that is covered",
      branch: "The place that is covered",
      sessions: "How many sessions it has",
      recent: "The newest sessions with the fields of ah digest, and the others without its lists",
      older: "The newest sessions with the fields of ah digest, and the others without its lists",
      markdown: "The text",
    },
    formats: ["md", "json"],
  },
  async (values, run) => (await import("./run-context.ts")).runContext(values, run),
);
