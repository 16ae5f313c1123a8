import { KINDS } from "../../model/event.ts";
import { declare } from "../command.ts";
import { MATCHING, SCOPE } from "./shared.ts";

export const SEARCH_OPTIONS = {
  pattern: { type: "text", place: "argument", value: "PATTERN", help: "A regular expression; case is ignored" },
  kind: { type: "list", value: "KINDS", choices: KINDS, help: "Search these kinds of text; usually all but thinking" },
  max_matches: { type: "count", value: "N", help: "Stop after N matches (100; 0: no limit)" },
  snippet_length: { type: "count", value: "N", min: 1, help: "Show at most N characters of each passage (240)" },
  ...MATCHING,
  ...SCOPE,
} as const;

export const search = declare(
  {
    name: "search",
    summary: "Show every passage that matches a regular expression",
    details: [
      "Sessions come newest first, and matches in the order of the transcript. Finding none is not a failure.",
      "Give a position to ah show --at to read round the match. It stays good while the session only grows.",
    ],
    examples: [
      ["ah search 'ECONNREFUSED.*5432' -a", "in every folder"],
      ["ah search timeout --kind tool-output --json", "only in what tools printed"],
    ],
    options: SEARCH_OPTIONS,
    fields: {
      path: "The session's path",
      agent: "Its agent",
      project: "The name of its folder",
      id: "Its id",
      text_index: "Which of the session's texts holds the match, from 1. Thinking is not counted, and has none",
      match_start: "Where the match starts in that text, in UTF-8 bytes from 0",
      match_end: "Where it ends, exclusive",
      snippet: "The match with the text round it",
      kind: KINDS.join(", "),
      position: "The place of the match, for ah show --at",
      modified_at: "The time of the session's last message (JSON only)",
      title: "Its title (JSON only)",
    },
    formats: ["tsv", "json"],
  },
  async () => (await import("../search.ts")).runSearch,
);
