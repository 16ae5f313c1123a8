import { declare } from "./command.ts";
import type { Values } from "./options.ts";
import { MATCHING, SCOPE, SESSION } from "./shared-options.ts";

const OPTIONS = {
  ...SESSION,
  drafts: { type: "flag", help: "Print the dropped drafts in full" },
  ...MATCHING,
  ...SCOPE,
} as const;

export type PlanValues = Values<typeof OPTIONS>;

export const plan = declare(
  {
    name: "plan",
    summary: "Print a session's final plan, checklist and files",
    examples: [
      ["ah plan", "the newest session in this folder"],
      ["ah plan 3f2a --drafts", "with the plans that were rejected or replaced"],
    ],
    options: OPTIONS,
    formats: ["json"],
  },
  async (values, run) => (await import("./changes/plan.ts")).runPlan(values, run),
);
