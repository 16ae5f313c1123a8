import { declare } from "../../command/declaration.ts";
import { REDACTION, SCOPE } from "../../command/shared-options.ts";
import { BRIEF_MAX_CHARS, isRooted, REPOSITORY } from "../../command/tool.ts";
import { UserError } from "../../model/user-error.ts";

const { limit: _limit, subagents: _subagents, ...filters } = SCOPE;

export const why = declare(
  {
    name: "why",
    summary: "Find the sessions behind a line, a file or a commit",
    shortSummary: "what led to a line",
    details: [
      "From strongest to weakest evidence, a session wrote those lines or made that commit, edited those files, or was only active then.",
      "It never changes the repository, and exits with 0 even if it finds no session.",
    ],
    examples: [
      ["ah why src/cache.ts:142", "the prompt and the edit behind one line"],
      ["ah why src/cache.ts", "its uncommitted changes and latest commits"],
      ["ah why HEAD~2 --json", "one commit"],
      ["ah why retry backoff", "commits and sessions here with these words"],
    ],
    options: {
      target: {
        type: "words",
        place: "argument",
        value: "TARGET",
        help: "FILE, FILE:LINE, FILE:FIRST-LAST, a commit, or words",
      },
      max_commits: {
        type: "count",
        value: "N",
        min: 1,
        max: 1000,
        help: "Trace the N newest commits of a file or words (5)",
      },
      max_results: { type: "count", value: "N", help: "Give at most N sessions for each (5; 0: no limit)" },
      ...filters,
      ...REDACTION,
      all: { ...SCOPE.all, help: "Look for words in every folder's sessions, not only this repository's" },
    },
    fields: {
      kind: "How the target was interpreted: line, range, file, commit or words",
      file: "The file that was asked about",
      line: "The number of the line, or of a range's first",
      last_line: "The number of a range's last line",
      text: "What the line holds",
      repository: "The checkout that was read",
      changes:
        "A list of {commit, commit_unknown, files, sessions}. A commit has hash, subject, author, authored_at, committed_at and trailers. A session has its evidence and resume_cmd, and the prompt, edit, command, path and position of its strongest step",
      mentions: "The sessions that have the words, in the same form",
    },
    formats: ["json"],
    tools: [
      {
        description:
          "The sessions and prompts behind a line, file or commit of a git repository, with graded evidence.",
        takes: ["target", "max_commits", "max_results", "agent", "since", "until"],
        own: { ...REPOSITORY, ...BRIEF_MAX_CHARS },
        required: ["target"],
        isLocal: ({ target }) => !isRooted(String(target)),
        runsInDir: true,
        answer: (call) => call.summarize(),
      },
    ],
  },
  async ({ target = [], max_commits = 5, max_results = 5, ...scope }, run) => {
    const words = target.filter((word) => word.trim() !== "");
    if (words.length === 0) throw new UserError("why needs a file, a commit or words, as in: ah why src/cache.ts:142");
    if (words.some((word) => word.includes("\0"))) throw new UserError("A file, commit or word cannot hold a NUL.");
    const [{ traceTarget }, { renderWhyResult }] = await Promise.all([import("./trace.ts"), import("./report.ts")]);
    const data = await traceTarget({ words, maxCommits: max_commits, maxSessions: max_results, scope }, run);
    return { type: "document", data, lines: renderWhyResult(data) };
  },
);
