import type { AnyValues, Values } from "../../command/options.ts";
import { BUDGET, MATCHING, REDACTION, SCOPE, SESSION } from "../../command/shared-options.ts";
import { createChoiceArgument } from "../../command/tool.ts";

export const DIGEST_OPTIONS = { ...SESSION, ...BUDGET, ...REDACTION, ...MATCHING, ...SCOPE } as const;
export type DigestValues = Values<typeof DIGEST_OPTIONS>;

export const isPeriod = ({ session, since, until }: AnyValues) =>
  session === undefined && (since ?? until) !== undefined;

const { all: _all, here: _here, ...FILTERS } = SCOPE;

export const CONTEXT_OPTIONS = {
  full: { type: "flag", help: "Give the whole digest of five sessions, not the last exchange of three" },
  worktree: { type: "flag", help: "Only this worktree, not the repository's others" },
  out: { type: "text", value: "FILE", help: "Write the Markdown to this file, readable only by you" },
  ...BUDGET,
  ...REDACTION,
  ...MATCHING,
  ...FILTERS,
  dir: { ...SCOPE.dir, help: "The repository that holds this folder, in place of the current one" },
} as const;
export type ContextValues = Values<typeof CONTEXT_OPTIONS>;

export const SUMMARY_ARGUMENTS = {
  budget: { type: "count", help: "At most this many characters" },
  format: createChoiceArgument(["md", "json"], "json adds positions"),
} as const;
