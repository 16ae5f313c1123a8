import { declare } from "../../command/declaration.ts";
import { BRIEF_MAX_CHARS } from "../../command/tool.ts";
import { IDENTITY_FIELDS } from "../../history/field-names.ts";
import { DIFF_OPTIONS } from "./options.ts";

export const diff = declare(
  {
    name: "diff",
    summary: "Print a session's edits as a diff, under their prompts",
    shortSummary: "a session's edits",
    details: [
      "It comes from the transcript, not from git, and includes subagents' edits. What shell commands changed is not in it.",
    ],
    examples: [
      ["ah diff", "the newest session in this folder"],
      ["ah diff 3f2a --stat", "only which files changed"],
      ["ah diff 3f2a --raw | patch -p1", "make the same edits in another checkout"],
    ],
    options: DIFF_OPTIONS,
    fields: {
      ...IDENTITY_FIELDS,
      added: "The lines added",
      removed: "The lines removed",
      files: "A list of {file, kind, moved_from, added, removed, edits}",
      turns:
        "A list of {prompt, asked_at, edits}. An edit has file, kind, moved_to, added, removed, diff, applicable, tool, edited_at, subagent_id, rewound, path and position",
      warnings: "Why the patch may not apply, or may not give the files that the session left",
      left_out: "The edits that are not shown, counted as {failed, unanswered, rewound, inherited, shell}",
    },
    formats: ["json"],
    tools: [
      {
        description: "A session's edits as diffs, under their prompts. From the transcript, not from git.",
        takes: ["session", "stat", "with"],
        own: BRIEF_MAX_CHARS,
        required: ["session"],
        answer: (call) => call.summarize(", use stat"),
      },
    ],
  },
  async (values, run) => (await import("./run-diff.ts")).runDiff(values, run),
);
