/** These lists are separate from the rules, so that importing them does not load the shell parser. */
export const RISK_KINDS = [
  "forced-removal",
  "piped-download",
  "force-push",
  "hard-reset",
  "drop-table",
  "discard-changes",
  "delete-branch",
  "drop-stash",
  "prune-history",
] as const;
export type RiskKind = (typeof RISK_KINDS)[number];

/** The most serious first. */
export const SEVERITIES = ["high", "medium", "low"] as const;
export type Severity = (typeof SEVERITIES)[number];
