import type { Values } from "../../command/options.ts";
import { LISTING, MATCHING, REDACTION, SCOPE, SESSION } from "../../command/shared-options.ts";

const FILTERS = { ...MATCHING, ...SCOPE, ...REDACTION } as const;

export const DIFF_OPTIONS = {
  ...SESSION,
  stat: { type: "flag", help: "List only the files, with their added and removed lines" },
  with: {
    type: "list",
    value: "TURNS",
    choices: ["rewound", "inherited"],
    help: "Include the edits of rewound turns, inherited turns or both",
  },
  raw: { type: "flag", help: "Print the patch exactly, with any control characters in it" },
  ...FILTERS,
} as const;

export type DiffValues = Values<typeof DIFF_OPTIONS>;

export const PLAN_OPTIONS = {
  ...SESSION,
  drafts: { type: "flag", help: "Print the dropped drafts in full" },
  ...FILTERS,
} as const;

export type PlanValues = Values<typeof PLAN_OPTIONS>;

export const COMPARE_OPTIONS = {
  first: { type: "text", place: "argument", value: "SESSION", help: "An id or its start, agent:id, a name, or a path" },
  second: { type: "text", place: "argument", value: "SESSION", help: "The session to compare it with" },
  agent: { ...SCOPE.agent, help: "The agents that they belong to, if an id is ambiguous" },
  ...REDACTION,
} as const;

export type CompareValues = Values<typeof COMPARE_OPTIONS>;

export const FILE_OPTIONS = {
  path: { type: "text", place: "argument", value: "PATH", help: "The file. PATH@N is its version number N" },
  diff: { type: "flag", help: "Compare the version with the one before it" },
  out: { type: "text", value: "FILE", help: "Write it to this file, which must not exist" },
  inexact: { type: "flag", help: "Accept the best guess at a version that is not exact" },
  fields: LISTING.fields,
  extra_fields: LISTING.extra_fields,
  list_fields: LISTING.list_fields,
  ...REDACTION,
} as const;

export type FileValues = Values<typeof FILE_OPTIONS>;

export const FILE_FIELDS = {
  number: "The version's number, from 1",
  seen_at: "When a session wrote it, or first saw it",
  agent: "That session's agent",
  session_id: "Its id",
  path: "Its path",
  prompt: "The prompt that it was working on",
  source: "write, edit, shell, read, original (the file before an edit) or backup (the agent's own copy)",
  lines: "The number of lines, if known",
  exact: "Whether it can be rebuilt byte for byte",
  reason: "Why it cannot, or null",
  confirmed: "Whether it was replayed, and a later record of the whole file agrees",
};
