import type { Values } from "../../command/options.ts";
import { PAGE, REDACTION } from "../../command/shared-options.ts";
import { USAGE_SCOPE } from "../../history/usage-period.ts";
import { GROUPINGS } from "../../insights/usage/groups.ts";

export const STATS_OPTIONS = {
  by: {
    type: "text",
    value: "WHAT",
    choices: [...GROUPINGS, "window"],
    help: "One row for each day, model, project and so on",
  },
  session: { type: "text", value: "SESSION", help: "Only this session and its subagents, in whatever folder" },
  ...USAGE_SCOPE,
  ...REDACTION,
} as const;

export const REPORT_OPTIONS = { ...PAGE, ...USAGE_SCOPE, ...REDACTION } as const;

export type ReportValues = Values<typeof REPORT_OPTIONS>;
