import { declare } from "../command.ts";
import { FIELD_LIMITS, SESSION_FIELDS } from "./log.ts";
import { LISTING, SCOPE, TABLE_FORMATS } from "./shared.ts";

export const FIND_FIELDS = {
  ...SESSION_FIELDS,
  snippet: "The best passage",
  kind: "The kind of text that holds it",
  position: "Its place, for ah show --at",
  hit_path: "The session that holds it: this one's path, or a subagent's",
  exact: "False for a loose match",
} as const;

export const FIND_OPTIONS = {
  words: { type: "words", place: "argument", value: "WORDS", help: "Words, phrases and filters, as in the browser" },
  loose: { type: "flag", help: "With no exact match, try other word forms, near spellings and similar titles" },
  max_results: { type: "count", value: "N", help: "Give at most N sessions (20; 0: no limit)" },
  snippet_length: { type: "count", value: "N", min: 1, help: "Show at most N characters of each passage (240)" },
  fields: LISTING.fields,
  extra_fields: LISTING.extra_fields,
  list_fields: LISTING.list_fields,
  ...FIELD_LIMITS,
  ...SCOPE,
} as const;

export const find = declare(
  {
    name: "find",
    summary: "Rank sessions by words that you remember, as the browser does",
    details: [
      "It looks in every folder unless -d or --here is given, and puts this project's sessions first. Finding none is a failure.",
    ],
    examples: [
      ["ah find econnrefused 5432", "both words, anywhere in one session"],
      ["ah find edited:auth.ts since:1w --json", "who changed the file this week"],
      ["ah find -- --no-verify", "words that look like options"],
    ],
    options: FIND_OPTIONS,
    fields: FIND_FIELDS,
    formats: TABLE_FORMATS,
  },
  async () => (await import("../find.ts")).runFind,
);
