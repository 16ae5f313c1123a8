import type { Values } from "../../command/options.ts";
import { MATCHING, REDACTION, SCOPE, SESSION } from "../../command/shared-options.ts";

const { subagents: _alwaysCounted, ...FILTERS } = SCOPE;

export const DEFAULT_REVIEW_LIMIT = 10;

export const REVIEW_OPTIONS = {
  session: {
    ...SESSION.session,
    help: "An id or its start, agent:id, a name, a path, or -. Without one, all in scope",
  },
  max_results: {
    type: "count",
    value: "N",
    help: `Give at most N sessions, the worst (${DEFAULT_REVIEW_LIMIT}; 0: no limit)`,
  },
  ...FILTERS,
  ...MATCHING,
  ...REDACTION,
} as const;

export const IMPACT_OPTIONS = {
  cutover: { type: "text", value: "DATE", help: "Compare before and after this date or time, or 3d, 1w, 2m ago" },
  ...FILTERS,
  ...MATCHING,
} as const;

export type ReviewValues = Values<typeof REVIEW_OPTIONS>;
export type ImpactValues = Values<typeof IMPACT_OPTIONS>;
