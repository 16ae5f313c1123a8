import { declare } from "../../command/declare.ts";
import type { Values } from "../../command/options.ts";
import { BUDGET, MATCHING, REDACTION, SCOPE, SESSION } from "../../command/shared-options.ts";
import { IDENTITY_FIELDS, SESSION_FIELDS } from "../../history/field-names.ts";

const OPTIONS = { ...SESSION, ...BUDGET, ...REDACTION, ...MATCHING, ...SCOPE } as const;
export type DigestValues = Values<typeof OPTIONS>;

export const digest = declare(
  {
    name: "digest",
    summary: "Sum up a session, or a period by day and project",
    details: [
      "Prints, as Markdown, what was asked and concluded, what looks unfinished, and the files, failures and commands. It is made by rule, without a model, and secrets are masked.",
      "With --since or --until and no session, it sums up that period in every folder, unless -d, --here or --project narrows it. The budget is 6000 characters for a session and 12000 for a period.",
    ],
    examples: [
      ["ah digest", "the newest session in this folder"],
      ["ah digest 3f2a --budget 1500", "in at most 1,500 characters"],
      ["ah digest --since yesterday", "for a stand-up"],
    ],
    options: OPTIONS,
    fields: {
      ...IDENTITY_FIELDS,
      branch: SESSION_FIELDS.branch,
      created_at: SESSION_FIELDS.created_at,
      modified_at: SESSION_FIELDS.modified_at,
      state: SESSION_FIELDS.state,
      turns: "A list of {prompt, reply, inherited, asked_at, position}",
      concluded: "Whether its last turn came to an end",
      conclusion: "Its last reply",
      unfinished: "A list for each part of the digest. A changed file is {file, kind, added, removed}",
      files: "A list for each part of the digest. A changed file is {file, kind, added, removed}",
      read: "A list for each part of the digest. A changed file is {file, kind, added, removed}",
      commands: "A list for each part of the digest. A changed file is {file, kind, added, removed}",
      failures: "A list for each part of the digest. A changed file is {file, kind, added, removed}",
      omitted: "How many of each list the budget leaves out",
      sessions: "For a period: how many it has",
      projects: "For a period: how many it has",
      prompts: "For a period: how many it has",
      days: "For a period: a list of {day, projects}, each project with its sessions",
      markdown: "The text",
    },
    formats: ["md", "json"],
  },
  async (values, run) => (await import("./run.ts")).runDigest(values, run),
);
