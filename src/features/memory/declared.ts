import type { Options, Values } from "../../command/options.ts";
import { LISTING, MATCHING, REDACTION, SCOPE } from "../../command/shared-options.ts";
import { REMOTE } from "../../history/remote-names.ts";

/** Scripts pass the filters for sessions to every command. */
const NO_EFFECT = "Has no effect on files";

export const MEMORY_OPTIONS = {
  type: {
    type: "list",
    short: "t",
    value: "TYPE",
    help: "Only instruction, rule, memory, skill, or a memory's own type such as feedback; commas name several",
  },
  ...LISTING,
  query: { ...MATCHING.query, help: "Only files whose text matches; case is ignored" },
  raw_search: { ...MATCHING.raw_search, help: "Match the whole file, with all of its front matter" },
  all: { ...SCOPE.all, help: "Look in every folder that has a session, not only the current one" },
  all_remotes: { ...REMOTE.all_remotes, help: "The same as -a: only this machine's files are listed" },
  dir: { ...SCOPE.dir, help: "Look in this folder in place of the current one" },
  here: SCOPE.here,
  agent: { ...SCOPE.agent, help: "Only this agent's files, and shared ones; commas name several" },
  project: { ...SCOPE.project, help: "Only this project's files" },
  since: { ...SCOPE.since, help: "Changed since 12h, 3d, 1w, 2m, today, yesterday or a date" },
  until: { ...SCOPE.until, help: "Last changed up to then; a date includes its day" },
  limit: { ...SCOPE.limit, help: "Take only the N newest files in scope; 0 takes all" },
  prompt_only: { ...MATCHING.prompt_only, help: NO_EFFECT },
  running: { ...SCOPE.running, help: NO_EFFECT },
  no_archived: { ...SCOPE.no_archived, help: NO_EFFECT },
  subagents: { ...SCOPE.subagents, help: NO_EFFECT },
  ...REDACTION,
} as const satisfies Options;
export type MemoryValues = Values<typeof MEMORY_OPTIONS>;

export const MEMORY_FIELDS = {
  agent: "The agent that reads it, or shared",
  project: "The name of the folder that it applies to, or (global)",
  type: "instruction, rule, memory, skill, or a memory's own type",
  name: "The name in its front matter, else one from its path",
  description: "The description in its front matter",
  modified_at: "The time it was last changed",
  created_at: "The time it was made",
  size: "Its bytes",
  lines: "Its lines, with the front matter",
  file_name: "The last part of its path",
  path: "Where it is",
  body: "Its text, without the front matter",
  matched: "The first passage that matches the query",
} as const;
export type MemoryField = keyof typeof MEMORY_FIELDS;
