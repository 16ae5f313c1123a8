import type { Values } from "../../command/options.ts";
import { LISTING, REDACTION, SCOPE } from "../../command/shared-options.ts";
import { ACTIONS, OUTCOMES } from "../../model/event.ts";
import { RISK_KINDS, SEVERITIES } from "./risks/risk-kinds.ts";

export const PRESETS = ["errors", "edits", "incidents"] as const;
export type Preset = (typeof PRESETS)[number];

export const DEFAULT_CALL_LIMIT = 50;
export const DEFAULT_TEXT_LENGTH = 600;

const { errored: _errored, subagents: _subagents, ...sessions } = SCOPE;

export const CALL_OPTIONS = {
  action: { type: "list", value: "ACTIONS", choices: ACTIONS, help: "Only these kinds of action" },
  outcome: { type: "list", value: "OUTCOMES", choices: OUTCOMES, help: "Only calls with these outcomes" },
  query: {
    type: "text",
    short: "q",
    value: "REGEX",
    help: "Only calls whose input or output matches; case is ignored",
  },
  session: { type: "text", value: "SESSION", help: "Only this session and its subagents, in whatever folder" },
  max_results: { type: "count", value: "N", help: `Give at most N rows (${DEFAULT_CALL_LIMIT}; 0: no limit)` },
  text_length: {
    type: "count",
    value: "N",
    help: `Cut prompts and output to N characters (${DEFAULT_TEXT_LENGTH}; 0: no limit)`,
  },
  fields: LISTING.fields,
  extra_fields: LISTING.extra_fields,
  list_fields: LISTING.list_fields,
  ...sessions,
  since: { ...SCOPE.since, help: "Called since 12h, 3d, 1w, 2m, today, yesterday or a date" },
  until: { ...SCOPE.until, help: "Called up to then; a date includes its day" },
  tool: { ...SCOPE.tool, help: "Only calls of this tool, such as Bash" },
  file: { ...SCOPE.file, help: "Only calls that read or changed this file: the end of its path, or a glob" },
  ...REDACTION,
} as const;

export const RISK = {
  risk: { type: "list", value: "RISKS", choices: RISK_KINDS, help: "Only these kinds of risk" },
  severity: {
    type: "list",
    value: "LEVELS",
    choices: SEVERITIES,
    help: "Only these severities; low is left out unless this or --risk is given",
  },
} as const;

export type CallValues = Values<typeof CALL_OPTIONS> & Values<typeof RISK>;

export const CALL_FIELDS = {
  called_at: "When the call was made, if that is recorded",
  agent: "The agent",
  project: "The name of the session's folder",
  id: "The session's id; for a subagent's call, that of its top session",
  title: "That session's title",
  subagent_id: "The subagent that made the call, if one did",
  model: "The model that made the call, where each response's usage is recorded",
  tool: "The agent's name for the tool",
  action: ACTIONS.join(", "),
  subject: "The command, files or pattern, on one short line",
  command: "The whole shell line",
  files: "The files that it names, or changes through the shell",
  outcome: OUTCOMES.join(", "),
  exit_code: "The command's exit status, if that is recorded",
  output: "The start and end of what it gave back",
  prompt: "What the person last asked before it",
  rewound: "The turn was later taken back, which does not undo the call",
  path: "The transcript that holds the call",
  position: "Its place there, for ah show PATH --at",
} as const;

export const EDIT_FIELDS = {
  file: "The file that was changed",
  change: "write, append, edit, delete",
  via: "The tool, or in a shell line the program, > or >>",
} as const;

export const INCIDENT_FIELDS = {
  risk: RISK_KINDS.join(", "),
  severity: SEVERITIES.join(", "),
  stake: "What was at stake, in a few words",
  risky_command: "The part of the line that is risky",
  ran: "yes, no, or maybe where the record does not tell",
  rollback: "confirmed or unconfirmed; empty if it did not run",
  rollback_command: "The command that undid it",
} as const;

export const RANKING_FIELDS = {
  edits: "Without FILE: how many calls changed the file",
  sessions: "Without FILE: in how many sessions",
  agents: "Without FILE: by which agents",
  edited_at: "Without FILE: when it was last changed",
  file: EDIT_FIELDS.file,
} as const;
