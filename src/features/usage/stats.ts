import { declare, describeFields } from "../../command/declaration.ts";
import { TABLE_FORMATS } from "../../command/shared-options.ts";
import { createCountArgument, PLACE_AND_TIME } from "../../command/tool.ts";
import { BRIEF_CHARS } from "../../command/tool-bounds.ts";
import { getDocumentData, type ListLimit } from "../../command/tool-call.ts";
import { STATS_OPTIONS } from "./options.ts";

const TOOL_LIMIT: ListLimit = ["max_results", 50];

export const stats = declare(
  {
    name: "stats",
    summary: "Add up tokens, estimated cost and tool calls",
    shortSummary: "tokens and cost",
    details: [
      "With --by, a row has the name of its group, sessions, tokens and cost. Without it, one object has every field.",
      "A row of --by window also has used_percent: how full the agent said that the window got, or null if it is inferred.",
      "Each response counts once, on the local day that it was given. A session includes its subagents.",
      "A cost that the agent recorded is used as it is. Others come from list prices, which [prices] in ~/.ahrc overrides. A model with no price is estimated from its family (~), or else makes the cost a lower bound (≥).",
    ],
    examples: [
      ["ah stats -a", "everything, with the top models, tools and files"],
      ["ah stats -a --month 2026-05 --by day", "one month, day by day"],
      ["ah stats -a --since 2d --by window", "each agent's 5-hour windows"],
      ["ah stats --here --by session", "this repository's most expensive sessions first"],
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
      ...describeFields(["start_at", "end_at"], "The ends of the period, or of the window; null if open"),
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
    tools: [
      {
        description: "Tokens, estimated cost and tool calls, in the server's folder unless all or dir is given.",
        takes: ["by", "model", "where", ...PLACE_AND_TIME],
        own: { max_results: createCountArgument(TOOL_LIMIT[1]) },
        async answer(call) {
          const [result, scope] = [await call.runCommand(), call.getScope()];
          if (result.type === "rows") return call.draftList("groups", result, { scope }, TOOL_LIMIT);
          const data = { scope, ...getDocumentData(result) };
          return call.draftDocument(data, BRIEF_CHARS, "Use by for one table in full.");
        },
      },
    ],
  },
  async (values, run) => (await import("./run-stats.ts")).runStats(values, run),
);
