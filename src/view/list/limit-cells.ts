/** Draws the plans' limits in the top line, and says that a session ran out of quota. */
import {
  describeLimit,
  describeQuotaStop,
  formatUsedPercent,
  listFullestLimits,
  nameLimitWindow,
} from "../../insights/limits.ts";
import type { PlanLimit } from "../../model/limits.ts";
import { type Line, type Span, toSpan } from "../../model/line.ts";
import type { ListRow } from "../protocol.ts";
import { DIM, THEME, toSafeSpan, WARNING } from "../widgets/theme.ts";

const HIGH_PERCENT = 80;

const isHigh = ({ usedPercent }: PlanLimit) => usedPercent >= HIGH_PERCENT;
const getStyle = (limit: PlanLimit) => (limit.usedPercent >= 100 ? THEME.stopped : isHigh(limit) ? WARNING : DIM);

/**
 * The limits at three lengths. `long` has every window, and when the fullest resets. `medium` has only the fullest, and
 * `short` only one that is high.
 */
export function renderLimits(recorded: readonly PlanLimit[], now: number): Record<"long" | "medium" | "short", Span[]> {
  const limits = recorded.filter(({ resetsAt }) => resetsAt > now);
  const fullest = listFullestLimits(limits);
  const renderName = (limit: PlanLimit, text: string) => toSafeSpan(`${limit.name} ${text}`, getStyle(limit));
  const renderOthers = (first: PlanLimit) =>
    limits
      .filter((limit) => limit.name === first.name && limit !== first)
      .map((limit) => toSpan(`${nameLimitWindow(limit.minutes)} ${formatUsedPercent(limit)}`, getStyle(limit)));
  return {
    long: fullest.flatMap((limit) => [renderName(limit, describeLimit(limit, now)), ...renderOthers(limit)]),
    medium: fullest.map((limit) =>
      renderName(limit, isHigh(limit) ? describeLimit(limit, now) : formatUsedPercent(limit)),
    ),
    short: fullest.filter(isHigh).map((limit) => renderName(limit, formatUsedPercent(limit))),
  };
}

/** Empty unless the session waits for its quota. */
export function renderQuotaStop({ awaitsQuota, session }: ListRow, now: number): Line {
  const text = awaitsQuota && describeQuotaStop(session, now);
  return text ? [toSpan(text, THEME.stopped)] : [];
}
