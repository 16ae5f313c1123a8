import { declare } from "../command.ts";
import { FIELD_LIMITS, SESSION_FIELDS } from "./log.ts";
import { MATCHING, SCOPE, SESSION } from "./shared.ts";

export const SHOW_OPTIONS = {
  ...SESSION,
  head: { type: "count", value: "N", help: "Show only the first N messages" },
  with: { type: "list", value: "PARTS", choices: ["tools", "thinking"], help: "Show tools, thinking or both as well" },
  at: { type: "text", value: "POSITION", help: "Show the place of a match from ah search or ah find" },
  context: { type: "count", short: "C", value: "N", max: 1000, help: "With --at, show N records on each side (2)" },
  raw: { type: "flag", help: "Print the agent's own records, exactly" },
  follow: { type: "flag", short: "f", help: "Go on printing as the session grows" },
  fields: {
    type: "list",
    short: "o",
    value: "FIELDS",
    help: "Print these fields of ah log in place of the transcript",
  },
  ...FIELD_LIMITS,
  ...MATCHING,
  ...SCOPE,
} as const;

export const show = declare(
  {
    name: "show",
    aliases: ["cat"],
    summary: "Print a session's transcript",
    examples: [
      ["ah show", "the newest session in this folder"],
      ["ah show 3f2a --with tools --md", "with its tool calls, as Markdown"],
      ["ah log -q deploy -o path | ah show", "the first session that is piped in"],
    ],
    options: SHOW_OPTIONS,
    fields: SESSION_FIELDS,
    formats: ["pretty", "md", "json", "tsv"],
  },
  async () => (await import("../show.ts")).runShow,
);
