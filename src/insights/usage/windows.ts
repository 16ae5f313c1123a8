/** Divides one agent's responses into the 5-hour windows that its plan counts them in. */
import { FIVE_HOURS_IN_MINUTES, RESET_JITTER_MS } from "../../model/limits.ts";
import { HOUR, MINUTE, type Period } from "../../model/time-spec.ts";

const LENGTH = FIVE_HOURS_IN_MINUTES * MINUTE;

/** `usedPercent` is how full the agent said that it got. It is null for a window that is inferred. */
export type UsageWindow = Period & Readonly<{ usedPercent: number | null }>;

type RecordedEnd = readonly [resetsAt: number, usedPercent: number];

/**
 * Takes ends that lie close together as one. While nothing is used, the reported end moves with the clock, so an empty
 * window gives way to one that overlaps it.
 */
function mergeRecordedEnds(ends: readonly RecordedEnd[]): UsageWindow[] {
  const windows: UsageWindow[] = [];
  for (const [end, usedPercent] of ends) {
    const last = windows.at(-1);
    const gap = end - (last?.end ?? Number.NEGATIVE_INFINITY);
    if (last && (gap < RESET_JITTER_MS || (last.usedPercent === 0 && gap < LENGTH - RESET_JITTER_MS))) windows.pop();
    const earlier = gap < RESET_JITTER_MS ? (last?.usedPercent ?? 0) : 0;
    const start = Math.max(end - LENGTH, windows.at(-1)?.end ?? 0);
    windows.push({ start, end, usedPercent: Math.max(usedPercent, earlier) });
  }
  return windows;
}

/**
 * Returns windows in order that do not overlap and cover all the times. Outside the recorded ones, a window starts at the
 * full hour before its first response. `ends` must be in order.
 */
export function findUsageWindows(times: readonly number[], ends: readonly RecordedEnd[]): UsageWindow[] {
  const recorded = mergeRecordedEnds(ends).reverse();
  const windows: UsageWindow[] = [];
  for (const at of times.toSorted((a, b) => a - b)) {
    const previousEnd = windows.at(-1)?.end ?? Number.NEGATIVE_INFINITY;
    if (at < previousEnd) continue;
    while ((recorded.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= at) recorded.pop();
    const next = recorded.at(-1);
    // The two clocks differ a little, so the response that opened a window can be dated just before it.
    if (next && at > next.start - RESET_JITTER_MS) windows.push({ ...next, start: Math.min(next.start, at) });
    else {
      const start = Math.max(Math.floor(at / HOUR) * HOUR, previousEnd);
      windows.push({
        start,
        end: Math.min(start + LENGTH, next?.start ?? Number.POSITIVE_INFINITY),
        usedPercent: null,
      });
    }
  }
  return windows;
}
