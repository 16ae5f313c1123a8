import { declare } from "../../command/declare.ts";
import type { Values } from "../../command/options.ts";
import { REDACTION, SCOPE } from "../../command/shared-options.ts";

const OPTIONS = {
  first: { type: "text", place: "argument", value: "SESSION", help: "An id or its start, agent:id, or a path" },
  second: { type: "text", place: "argument", value: "SESSION", help: "The session to hold against it" },
  agent: { ...SCOPE.agent, help: "The agents that they belong to, if an id is ambiguous" },
  ...REDACTION,
} as const;

export type CompareValues = Values<typeof OPTIONS>;

export const compare = declare(
  {
    name: "compare",
    summary: "Set two sessions side by side",
    details: [
      "It shows model, time, tokens, tools, failures and files. Subagents count with the session that started them.",
    ],
    examples: [["ah compare claude:3f2a codex:019c", "two agents on one task"]],
    options: OPTIONS,
    fields: {
      a: "The first session: agent, id, title, path, cwd, created_at, models, ending, elapsed_ms, working_ms, prompts, subagents, the four kinds of tokens, tokens_are_lower_bound, tool_calls, tool_errors, tools, added, removed and files",
      b: "The same for the second",
    },
    formats: ["json"],
  },
  async (values, run) => (await import("./run-compare.ts")).runCompare(values, run),
);
