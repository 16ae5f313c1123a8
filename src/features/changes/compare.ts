import { declare } from "../../command/declaration.ts";
import { COMPARE_OPTIONS } from "./options.ts";

export const compare = declare(
  {
    name: "compare",
    summary: "Compare two sessions side by side",
    shortSummary: "two sessions",
    details: [
      "It shows model, time, tokens, tools, failures and files. Subagents count with the session that started them.",
    ],
    examples: [["ah compare claude:3f2a codex:019c", "two agents on one task"]],
    options: COMPARE_OPTIONS,
    fields: {
      a: "The first session: agent, id, title, path, cwd, created_at, models, ending, elapsed_ms, working_ms, prompts, subagents, the four kinds of tokens, tokens_are_lower_bound, tool_calls, tool_errors, tools, added, removed and files",
      b: "The same for the second",
    },
    formats: ["json"],
  },
  async (values, run) => (await import("./run-compare.ts")).runCompare(values, run),
);
