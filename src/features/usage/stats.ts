import { declare } from "../../command/declare.ts";
import { REDACTION, TABLE_FORMATS } from "../../command/shared-options.ts";
import { USAGE_SCOPE } from "../../history/usage-period.ts";
import { GROUPINGS } from "../../insights/usage/groups.ts";

export const STATS_OPTIONS = {
  by: { type: "text", value: "WHAT", choices: GROUPINGS, help: "One row for each day, model, project and so on" },
  session: { type: "text", value: "SESSION", help: "Only this session and its subagents, in whatever folder" },
  ...USAGE_SCOPE,
  ...REDACTION,
} as const;

export const stats = declare(
  {
    name: "stats",
    summary: "Add up tokens, estimated cost and tool calls",
    details: [
      "With --by, a row has the name of its group, sessions, tokens and cost. Without it, one object has every field.",
      "Each response counts once, on the local day that it was given. A session includes its subagents.",
      "A cost that the agent recorded is used as it is. Others come from list prices, which [prices] in ~/.ahrc overrides. A model with no price is estimated from its family (~), or else makes the cost a lower bound (≥).",
    ],
    examples: [
      ["ah stats -a", "everything, with the top models, tools and files"],
      ["ah stats -a --month 2026-05 --by day", "one month, day by day"],
      ["ah stats --here --by session", "this repository's dearest sessions first"],
      ["ah stats --session 3f2a", "one session's tokens, cost, tools and files"],
    ],
    options: STATS_OPTIONS,
    fields: {
      sessions: "The number of sessions; with --by, of those that have usage",
      input_tokens: "Input tokens, without cached ones",
      output_tokens: "Output tokens, with reasoning",
      cache_read_tokens: "Tokens read from the cache",
      cache_write_tokens: "Tokens written to the cache",
      cost_usd: "The estimated cost of what has a price; null if nothing has",
      unpriced_models: "The models that cost_usd leaves out, as a list",
      unpriced_fees: "The charges that cost_usd leaves out, such as web searches, as a list",
      estimated_models: "The models that cost_usd prices as another of their family, as a list",
      cost_is_lower_bound: "Whether cost_usd leaves out a model, a fee or unrecorded tokens",
      tokens_are_lower_bound: "Whether an agent recorded fewer tokens than it used",
      start_at: "The ends of the period; null if open",
      end_at: "The ends of the period; null if open",
      subagents: "The number of subagents",
      sessions_without_usage: "How many sessions record no usage",
      cache_saved_usd: "What the cache saved",
      tool_calls: "The number of tool calls",
      tool_errors: "The number of tool calls that failed",
      error_rate: "The share of tool calls that failed",
      models: "Tokens and cost for each model, as a list",
      top_tools: "A list of {tool, calls, errors}: the first eight, or with --session all",
      top_files: "A list of {file, calls, reads, edits}: the first eight, or with --session all",
    },
    formats: TABLE_FORMATS,
  },
  async (values, run) => (await import("./run-stats.ts")).runStats(values, run),
);
