import { declare } from "../../command/declaration.ts";
import { IMPACT_OPTIONS, REVIEW_OPTIONS } from "./options.ts";

export const review = declare(
  {
    name: "review",
    summary: "Find wasteful runs: retry loops, repeated failures, rereading",
    shortSummary: "wasteful runs",
    details: [
      "A finding is the same failure, or the same read of an unchanged file, three times or more. A test that fails differently after each edit is making progress, and is not reported.",
      "The session with the most wasted calls comes first. Subagents count with the session that started them.",
    ],
    examples: [
      ["ah review --here --since 1w", "this week's worst runs in this repository"],
      ["ah review claude:3f2a", "every finding of one session"],
    ],
    options: REVIEW_OPTIONS,
    fields: {
      reviewed_sessions: "Counts for the whole scope, whatever --max-results says",
      wasteful_sessions: "Counts for the whole scope, whatever --max-results says",
      wasted_calls: "Counts for the whole scope, whatever --max-results says",
      sessions:
        "The worst, each with its findings: {kind, count, tool, subject, output, subagent_id, path, position, calls}",
    },
    formats: ["json"],
  },
  async (values, run) => (await import("./run-review.ts")).runReview(values, run),
);

export const impact = declare(
  {
    name: "impact",
    summary: "Compare calls, tokens and errors before and after adopting ah",
    shortSummary: "before and after ah",
    details: [
      "The cutover is the first approval of a lesson or the first use of ah's MCP tools, whichever came first.",
      "The result is a correlation: tasks, models and agents change too.",
    ],
    examples: [
      ["ah impact -a", "in every folder"],
      ["ah impact --here --agent claude --cutover 2026-05-18", "one agent in this repository, before and after a date"],
    ],
    options: IMPACT_OPTIONS,
    fields: {
      cutover_at: "The moment between before and after",
      cutover_source: "given, lesson or mcp",
      enough_data: "Whether both sides are large enough for a change",
      spanning_sessions: "How many were going on at the cutover",
      before: "{sessions, sessions_with_tokens, agents, tool_calls, tool_errors, total_tokens} and the rates",
      after: "{sessions, sessions_with_tokens, agents, tool_calls, tool_errors, total_tokens} and the rates",
      change:
        "For each rate: calls_per_session, calls_per_prompt, tokens_per_session, median_calls_per_session, median_tokens_per_session, errors_per_session, error_rate",
      notes: "What to bear in mind, as a list",
    },
    formats: ["json"],
  },
  async (values, run) => (await import("./run-impact.ts")).runImpact(values, run),
);
