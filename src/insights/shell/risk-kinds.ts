/** Apart from the rules, so that naming them does not load the parser. */
export const RISK_KINDS = ["forced-removal", "piped-download", "force-push", "hard-reset", "drop-table"] as const;
export type RiskKind = (typeof RISK_KINDS)[number];
