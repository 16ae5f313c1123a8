import type { Values } from "../../command/options.ts";
import { MATCHING, REDACTION, SCOPE, SESSION } from "../../command/shared-options.ts";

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
