import { declare, describeFields } from "../../command/declaration.ts";
import { PLACE_AND_TIME } from "../../command/tool.ts";
import type { ToolAnswer } from "../../command/tool-call.ts";
import { IDENTITY_FIELDS, SESSION_FIELDS } from "../../history/field-names.ts";
import { DIGEST_OPTIONS, isPeriod, SUMMARY_ARGUMENTS } from "./options.ts";

export const digest = declare(
  {
    name: "digest",
    summary: "Summarise a session, or a period as a stand-up",
    shortSummary: "a session or a week",
    details: [
      "Prints, as Markdown, what was asked and concluded, what looks unfinished, and the files, failures and commands. No model is called, and secrets are masked.",
      "With --since or --until and no session, it lists what is done, in progress and blocked, by project and branch, with commits and pull requests. It covers every folder, unless -d, --here or --project narrows it. The budget is 6000 characters for a session and 12000 for a period.",
    ],
    examples: [
      ["ah digest", "the newest session in this folder"],
      ["ah digest 3f2a --budget 1500", "in at most 1,500 characters"],
      ["ah digest --since yesterday", "for a stand-up"],
    ],
    options: DIGEST_OPTIONS,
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
      ...describeFields(["sessions", "projects", "prompts"], "For a period: how many it has"),
      threads:
        "For a period: a list of {thread_id, status, reason, project, branch, title, commits, pull_requests, sessions}. status is done, in_progress or blocked",
      days: "For a period: a list of {day, projects}, each project with its sessions",
      markdown: "The text",
    },
    formats: ["md", "json"],
    tools: [
      {
        description:
          "Sum up a session (without one, the newest here): asked, concluded, unfinished, files, failures. With since or until in its place, a stand-up of every folder.",
        takes: ["session", "where", ...PLACE_AND_TIME],
        own: SUMMARY_ARGUMENTS,
        isLocal: (given) => given.session === undefined && !given.all && !isPeriod(given),
        ignores: (given) => (isPeriod(given) ? [] : ["since", "until"]),
        async answer(call) {
          const head: ToolAnswer["head"] = call.values.session ? {} : { scope: call.getScope(isPeriod(call.values)) };
          return (await import("./tool.ts")).answerWithSummary(call, head);
        },
      },
    ],
  },
  async (values, run) => (await import("./run.ts")).runDigest(values, run),
);
