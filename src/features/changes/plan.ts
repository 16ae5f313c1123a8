import { declare } from "../../command/declare.ts";
import type { Values } from "../../command/options.ts";
import { MATCHING, REDACTION, SCOPE, SESSION } from "../../command/shared-options.ts";
import { IDENTITY_FIELDS } from "../../history/field-names.ts";

const OPTIONS = {
  ...SESSION,
  drafts: { type: "flag", help: "Print the dropped drafts in full" },
  ...MATCHING,
  ...SCOPE,
  ...REDACTION,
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
    fields: {
      ...IDENTITY_FIELDS,
      plan: "The final plan, or null",
      dropped: "The drafts that were rejected or replaced, as a list",
      checklist: "Its steps in their last state, as a list",
      files: "The files that the plan names and those that changed, as a list",
    },
    formats: ["json"],
  },
  async (values, run) => (await import("./run-plan.ts")).runPlan(values, run),
);
