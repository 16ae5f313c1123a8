import { declare } from "../../command/declaration.ts";
import { BRIEF_MAX_CHARS } from "../../command/tool.ts";
import { IDENTITY_FIELDS } from "../../history/field-names.ts";
import { PLAN_OPTIONS } from "./options.ts";

export const plan = declare(
  {
    name: "plan",
    summary: "Print a session's final plan, checklist and files",
    shortSummary: "plan and checklist",
    examples: [
      ["ah plan", "the newest session in this folder"],
      ["ah plan 3f2a --drafts", "with the plans that were rejected or replaced"],
    ],
    options: PLAN_OPTIONS,
    fields: {
      ...IDENTITY_FIELDS,
      plan: "The final plan, or null",
      dropped: "The drafts that were rejected or replaced, as a list",
      checklist: "Its steps in their last state, as a list",
      files: "The files that the plan names and those that changed, as a list",
    },
    formats: ["json"],
    tools: [
      {
        description: "A session's final plan, dropped drafts, checklist and files.",
        takes: ["session"],
        own: BRIEF_MAX_CHARS,
        required: ["session"],
        answer: (call) => call.summarize(),
      },
    ],
  },
  async (values, run) => (await import("./run-plan.ts")).runPlan(values, run),
);
