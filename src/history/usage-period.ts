import { type Options, refuseTogether, type Values } from "../command/options.ts";
import { SCOPE } from "../command/shared-options.ts";
import type { Period } from "../model/time-spec.ts";
import { UserError } from "../model/user-error.ts";
import { parseTimeRange } from "./scope.ts";

const { subagents: _alwaysCounted, ...FILTERS } = SCOPE;

/** The global filters, as they apply to usage. */
export const USAGE_SCOPE = {
  ...FILTERS,
  since: { ...SCOPE.since, help: "Only what was used since 12h, 3d, 1w, 2m, today, yesterday or a date" },
  until: { ...SCOPE.until, help: "Only what was used up to then; a date includes its day" },
  month: { type: "text", value: "MONTH", help: "Only what was used in this month, such as 2026-05" },
  model: { ...SCOPE.model, help: "Only what a model with this in its name used" },
} as const satisfies Options;

export type UsageScope = Values<typeof USAGE_SCOPE>;

export const ALL_TIME: Period = { start: Number.NEGATIVE_INFINITY, end: Number.POSITIVE_INFINITY };

function parseMonth(spec: string): Period {
  const [, year, month] = (/^([1-9]\d{3})[-/.](0?[1-9]|1[0-2])$/.exec(spec.trim()) ?? []).map(Number);
  if (!year || !month) throw new UserError(`Invalid month '${spec}'. Give a year and a month, as in 2026-05.`);
  return { start: new Date(year, month - 1).getTime(), end: new Date(year, month).getTime() };
}

export function parseUsagePeriod(scope: UsageScope, now: number): Period {
  refuseTogether(scope, "month", ["since", "until"]);
  return scope.month === undefined ? parseTimeRange(scope, now) : parseMonth(scope.month);
}
