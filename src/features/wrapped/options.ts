import type { Values } from "../../command/options.ts";
import { PAGE, REDACTION } from "../../command/shared-options.ts";

export const WRAPPED_OPTIONS = {
  year: { type: "count", value: "YEAR", min: 1970, max: 9998, help: "This calendar year, in place of the current one" },
  ...PAGE,
  extras: { type: "text", value: "FILE", help: "Add the slides in this JSON file" },
  roast: { type: "flag", help: "Send the figures to an installed agent, and add the slides that it improvises" },
  roast_with: { type: "text", value: "AGENT", help: "Have this agent do the roast: claude or pi" },
  roast_timeout: {
    type: "count",
    value: "SECONDS",
    min: 1,
    max: 3600,
    help: "Wait this many seconds for a roast (90)",
  },
  ...REDACTION,
} as const;
export type WrappedValues = Values<typeof WRAPPED_OPTIONS>;
