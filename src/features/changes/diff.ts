import { declare } from "../../command/declare.ts";
import type { Values } from "../../command/options.ts";
import { MATCHING, REDACTION, SCOPE, SESSION } from "../../command/shared-options.ts";
import { IDENTITY_FIELDS } from "../../history/field-names.ts";

const OPTIONS = {
  ...SESSION,
  stat: { type: "flag", help: "List only the files, with their added and removed lines" },
  with: {
    type: "list",
    value: "TURNS",
    choices: ["rewound", "inherited"],
    help: "Take in the edits of rewound turns, inherited turns or both",
  },
  raw: { type: "flag", help: "Print the patch exactly, with any control characters in it" },
  ...MATCHING,
  ...SCOPE,
  ...REDACTION,
} as const;

export type DiffValues = Values<typeof OPTIONS>;

export const diff = declare(
  {
    name: "diff",
    summary: "Print a session's edits as a diff, under their prompts",
    details: [
      "It comes from the transcript, not from git, and includes subagents' edits. What shell commands changed is not in it.",
    ],
    examples: [
      ["ah diff", "the newest session in this folder"],
      ["ah diff 3f2a --stat", "only which files changed"],
      ["ah diff 3f2a --raw | patch -p1", "make the same edits in another checkout"],
    ],
    options: OPTIONS,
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
  },
  async (values, run) => (await import("./run-diff.ts")).runDiff(values, run),
);
