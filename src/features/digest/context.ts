import { declare, describeFields } from "../../command/declaration.ts";
import { REPOSITORY } from "../../command/tool.ts";
import { CONTEXT_OPTIONS, SUMMARY_ARGUMENTS } from "./options.ts";

export const context = declare(
  {
    name: "context",
    summary: "Show where you left off in this repository",
    shortSummary: "where you left off",
    details: [
      "Prints, as Markdown, the newest sessions of every agent in detail and older ones as headlines, with their branches. Secrets are masked. The budget is 6000 characters, or 24000 with --full.",
    ],
    examples: [
      ["ah context", "this repository, with its subfolders and worktrees"],
      ["ah context --worktree --budget 1500", "a small primer for this worktree"],
      ["ah context --full --out context.md", "in more detail, to a file"],
    ],
    options: CONTEXT_OPTIONS,
    fields: {
      ...describeFields(["project", "repository", "folder", "branch"], "The place that is covered"),
      sessions: "How many sessions it has",
      recent: "The newest sessions with the fields of ah digest, and the others without its lists",
      older: "The newest sessions with the fields of ah digest, and the others without its lists",
      markdown: "The text",
    },
    formats: ["md", "json"],
    tools: [
      {
        description: "Where work was left off in this repository: the newest sessions of every agent, in brief.",
        takes: ["full", "worktree", "agent", "since"],
        own: { ...REPOSITORY, ...SUMMARY_ARGUMENTS },
        isLocal: () => true,
        answer: async (call) => (await import("./tool.ts")).answerWithSummary(call, {}),
      },
    ],
  },
  async (values, run) => (await import("./run-context.ts")).runContext(values, run),
);
