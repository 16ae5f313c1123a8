/** The tools that sum up and audit. */

import type { AnyValues } from "../command/options.ts";
import { calls, edits, errors, incidents } from "../features/calls/calls.ts";
import { PRESETS } from "../features/calls/options.ts";
import { diff } from "../features/changes/diff.ts";
import { plan } from "../features/changes/plan.ts";
import { context } from "../features/digest/context.ts";
import { digest } from "../features/digest/digest.ts";
import { handoff } from "../features/handoff/handoff.ts";
import { status } from "../features/status/status.ts";
import { stats } from "../features/usage/stats.ts";
import { why } from "../features/why/why.ts";
import { startOf } from "../insights/budget.ts";
import { UserError } from "../model/user-error.ts";
import type { Answer, Draft } from "./answer.ts";
import { BRIEF_CHARS, MOST_CHARS, roomOf, USUAL_CHARS } from "./bounds.ts";
import { type Call, dataOf } from "./call.ts";
import { isRooted } from "./folder.ts";
import { choice, count, type Limit, listed, oneMore, PLACE_AND_TIME, roomIn, type Spec, scopeOf } from "./spec.ts";

const ROWS: Limit = ["max_results", 20];
const GROUPS: Limit = ["max_results", 50];
const MAX_CHARS = { max_chars: count(BRIEF_CHARS) };
const REPOSITORY = { dir: { type: "text", help: "A folder of another repository" } } as const;
const SUMMARY = {
  budget: { type: "count", help: "At most this many characters" },
  format: choice(["md", "json"], "json adds positions"),
} as const;

const isPeriod = ({ session, since, until }: AnyValues) => session === undefined && (since ?? until) !== undefined;

/** The Markdown or the data behind it, since both say the same. */
async function summary(call: Call, scope: Answer["head"]): Promise<Draft> {
  const budget = call.values.budget === undefined ? undefined : roomOf(call.values.budget, 0);
  const { markdown, ...data } = dataOf(await call.result({ budget }));
  const room = budget ? MOST_CHARS : USUAL_CHARS;
  const advice = "Narrow the filters, or give budget.";
  if (call.values.format === "json") return call.document({ ...scope, ...data }, room, advice);
  const { agent = null, id, path = null } = data;
  const head = call.clean({ ...scope, ...(id ? { agent, id, path } : {}) });
  const text = call.run.mask(String(markdown));
  return { room, cutTo: (room) => ({ head, markdown: startOf(text, room), cut: text.length > room && advice }) };
}

async function brief(call: Call, advice = ""): Promise<Draft> {
  const remedy = `Long texts and lists were cut. Raise max_chars${advice}, or give show a path and position.`;
  // The line that was asked about comes from a file, and not from a session.
  const { text: _, ...data } = dataOf(await call.result());
  return call.document(data, roomIn(call, BRIEF_CHARS), remedy);
}

export const INSIGHT_TOOLS: readonly Spec[] = [
  {
    command: context,
    description: "Where work was left off in this repository: the newest sessions of every agent, in brief.",
    takes: ["full", "worktree", "agent", "since"],
    own: { ...REPOSITORY, ...SUMMARY },
    isLocal: () => true,
    answer: (call) => summary(call, {}),
  },
  {
    command: digest,
    description:
      "Sum up a session (without one, the newest here): asked, concluded, unfinished, files, failures. With since or until in its place, a period of every folder.",
    takes: ["session", ...PLACE_AND_TIME],
    own: SUMMARY,
    isLocal: (given) => given.session === undefined && !given.all && !isPeriod(given),
    ignores: (given) => (isPeriod(given) ? [] : ["since", "until"]),
    answer: (call) => summary(call, call.values.session ? {} : { scope: scopeOf(call, isPeriod(call.values)) }),
  },
  {
    command: status,
    description: "What one session is doing, or without one, the live sessions of every folder.",
    takes: ["session", "dir", "agent", "project", "since", "state"],
    own: { max_results: count(GROUPS[1]) },
    async answer(call) {
      const result = await call.result({ all: undefined });
      if (result.type === "rows") return listed(call, "sessions", result, { scope: scopeOf(call, true) }, GROUPS);
      return call.document(dataOf(result), BRIEF_CHARS, "show gives the whole transcript.");
    },
  },
  {
    command: calls,
    description: "Tool calls, newest first, each with its prompt, in the server's folder unless all or dir is given.",
    takes: ["action", "outcome", "query", "tool", "file", "session", "fields", "text_length", ...PLACE_AND_TIME],
    own: {
      preset: choice(PRESETS, "Failures; changes to file, or the most-edited files; risky commands"),
      risk: { ...incidents.options.risk, type: "list", help: "With preset incidents" },
      severity: { ...incidents.options.severity, type: "list", help: "With preset incidents" },
      max_results: count(ROWS[1]),
    },
    async answer(call) {
      const { preset, risk, severity, session, file } = call.values;
      if ((risk ?? severity) !== undefined && preset !== "incidents")
        throw new UserError(`${risk === undefined ? "severity" : "risk"} needs preset: incidents.`);
      const command = [errors, edits, incidents].find(({ name }) => name === preset) ?? calls;
      const rows = await call.rows({ max_results: oneMore(call, ROWS) }, command);
      const name = preset === "edits" && file === undefined ? "files" : "calls";
      return listed(call, name, { ...rows, named: [] }, session ? {} : { scope: scopeOf(call) }, ROWS);
    },
  },
  {
    command: diff,
    description: "A session's edits as diffs, under their prompts. From the transcript, not from git.",
    takes: ["session", "stat", "with"],
    own: MAX_CHARS,
    required: ["session"],
    answer: (call) => brief(call, ", use stat"),
  },
  {
    command: plan,
    description: "A session's final plan, dropped drafts, checklist and files.",
    takes: ["session"],
    own: MAX_CHARS,
    required: ["session"],
    answer: brief,
  },
  {
    command: why,
    description: "The sessions and prompts behind a line, file or commit of a git repository, with graded evidence.",
    takes: ["target", "max_commits", "max_results", "agent", "since", "until"],
    own: { ...REPOSITORY, ...MAX_CHARS },
    required: ["target"],
    isLocal: ({ target }) => !isRooted(String(target)),
    runsInDir: true,
    answer: brief,
  },
  {
    command: stats,
    description: "Tokens, estimated cost and tool calls, in the server's folder unless all or dir is given.",
    takes: ["by", "model", ...PLACE_AND_TIME],
    own: { max_results: count(GROUPS[1]) },
    async answer(call) {
      const [result, scope] = [await call.result(), scopeOf(call)];
      if (result.type === "rows") return listed(call, "groups", result, { scope }, GROUPS);
      return call.document({ scope, ...dataOf(result) }, BRIEF_CHARS, "Use by for one table in full.");
    },
  },
  {
    command: handoff,
    description:
      "Save a package for going on with a session in another agent. Returns it and the command for the user to run. Starts nothing.",
    takes: ["session", "to", "note"],
    required: ["session", "to"],
    writes: true,
    answer: async (call) =>
      call.document(dataOf(await call.result({ print: true })), USUAL_CHARS, "package_path holds the whole package."),
  },
];
