/** The options that several commands have. */
import { SESSION_STATES } from "../model/session.ts";
import type { Options } from "./options.ts";

/** Which sessions a command looks at. */
export const SCOPE = {
  all: { type: "flag", short: "a", help: "Look in every folder, not only the current one" },
  dir: { type: "text", short: "d", value: "PATH", help: "Look in exactly this folder" },
  here: { type: "flag", help: "Look in this git repository, with its subfolders and worktrees" },
  where: {
    type: "text",
    value: "QUERY",
    help: "Matches this query of the browser, such as 'edited:auth.ts is:errored'",
  },
  agent: { type: "list", value: "NAME", help: "Only this agent's sessions; commas name several" },
  project: { type: "text", value: "NAME", help: "Only this project" },
  since: { type: "text", value: "WHEN", help: "Last active since 12h, 3d, 1w, 2m, today, yesterday or a date" },
  until: { type: "text", value: "WHEN", help: "Last active up to then; a date includes its day" },
  file: { type: "text", value: "FILE", help: "Read or changed this file: the end of its path, or a glob" },
  tool: { type: "text", value: "TOOL", help: "Called this tool, such as Bash" },
  branch: { type: "text", value: "BRANCH", help: "Ran on this git branch" },
  model: { type: "text", value: "MODEL", help: "Used a model with this in its name" },
  errored: { type: "flag", help: "Had a tool call fail" },
  running: { type: "flag", help: "Is open in its agent now" },
  state: {
    type: "list",
    value: "STATE",
    choices: SESSION_STATES,
    help: "Is working, waits for input or approval, or is idle, done, stopped or unknown",
  },
  no_archived: { type: "flag", help: "Leave out sessions that the agent has archived" },
  subagents: { type: "flag", help: "List subagents' sessions too" },
  limit: { type: "count", short: "n", value: "N", help: "Take only the N newest sessions in scope; 0 takes all" },
} as const satisfies Options;

export const MATCHING = {
  query: { type: "text", short: "q", value: "REGEX", help: "Only sessions whose text matches; case is ignored" },
  prompt_only: { type: "flag", short: "p", help: "Match only what you typed" },
  raw_search: { type: "flag", help: "Match the agent's own records, keys and injected text included" },
} as const satisfies Options;

export const LISTING = {
  fields: { type: "list", short: "o", value: "FIELDS", help: "Show these fields in place of the usual ones" },
  extra_fields: { type: "list", short: "O", value: "FIELDS", help: "Show these fields after the usual ones" },
  sort: { type: "text", short: "S", value: "FIELD", help: "Sort by this field" },
  asc: { type: "flag", help: "Smallest or oldest first" },
  desc: { type: "flag", help: "Largest or newest first (the default)" },
  list_fields: { type: "flag", short: "L", help: "List the fields and what they hold" },
} as const satisfies Options;

export const SESSION = {
  session: {
    type: "text",
    place: "argument",
    value: "SESSION",
    help: "An id or its start, agent:id, a name, a path, or - for standard input. Without one, the newest in scope",
  },
} as const satisfies Options;

export const TABLE_FORMATS = ["table", "tsv", "ltsv", "csv", "json"] as const;

/** For a command that changes something, and so never falls back on the newest session. */
export const NAMED_SESSION = {
  session: { ...SESSION.session, help: "An id or its start, agent:id, a name, a path, or - for standard input" },
  agent: { ...SCOPE.agent, help: "The agent that it belongs to, if its id is ambiguous" },
} as const satisfies Options;

/** For a command that prints transcript text. They become part of the audience, so the command need not read them. */
export const REDACTION = {
  redact: { type: "flag", help: "Mask secrets (the default when an agent runs the command)" },
  no_redact: { type: "flag", help: "Leave secrets as they are" },
} as const satisfies Options;

export const BUDGET = {
  budget: { type: "count", value: "CHARS", help: "Print at most this many characters; 0 sets no limit" },
} as const satisfies Options;

export const PAGE = {
  out: { type: "text", value: "FILE", help: "Write the page to this file, and do not open it" },
} as const;
