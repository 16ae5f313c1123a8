import type { Row } from "../../command/result.ts";
import type { UsageRecord } from "../../insights/usage/record.ts";
import { sumUsageRecords } from "../../insights/usage/totals.ts";
import { findUsageWindows } from "../../insights/usage/windows.ts";
import { groupBy } from "../../model/group-by.ts";
import { formatLocalTime } from "../../model/time-spec.ts";
import type { Index } from "../../store/database.ts";
import { listRecordedWindows, listResponseTimes } from "../../store/limits.ts";
import { toStatsAmounts } from "./figures.ts";

const formatMinute = (at: number) => formatLocalTime(new Date(at));

/** The windows come from all of an agent's responses, so a filter changes what they hold but not when they are. */
export function buildWindowRows(records: readonly UsageRecord[], index: Index): Row[] {
  const rows = [...groupBy(records, ({ agent }) => agent)].flatMap(([agent, own]) => {
    const times = listResponseTimes(index, agent).concat(own.map(({ at }) => at));
    const windows = findUsageWindows(times, listRecordedWindows(index, agent));
    const left = own.toSorted((a, b) => b.at - a.at);
    return windows.flatMap(({ start, end, usedPercent }) => {
      const inside = left.splice(left.findLastIndex(({ at }) => at >= end) + 1);
      if (inside.length === 0) return [];
      return {
        window: `${formatMinute(start)}-${formatMinute(end).slice(-5)}`,
        agent,
        start_at: new Date(start),
        end_at: new Date(end),
        used_percent: usedPercent,
        sessions: new Set(inside.map(({ session }) => session)).size,
        ...toStatsAmounts(sumUsageRecords(inside)),
      };
    });
  });
  return rows.sort((a, b) => Number(a.start_at) - Number(b.start_at) || (a.agent < b.agent ? -1 : 1));
}
