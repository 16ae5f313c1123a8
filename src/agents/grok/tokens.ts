import { dirname, join } from "node:path";
import type { Time, Usage } from "../../model/event.ts";
import { asNumber, asRecord, isRecord } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";
import { createUsage, subtractCached } from "../shared/events.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import { TrackedFs } from "../shared/tracked-fs.ts";
import { LOG, TOTALS } from "./sources.ts";

const TICKS_PER_USD = 1e10;

const subtract = (count: number | null, part: number | null) =>
  count === null ? null : Math.max(0, count - (part ?? 0));

/** Returns one usage for each model of a turn or a whole session. */
export function parseUsageTotals(totals: unknown, at: Time): Usage[] {
  if (!isRecord(totals)) return [];
  const byModel = Object.entries(asRecord(totals.modelUsage));
  const parts: [string | null, unknown][] = byModel.length > 0 ? byModel : [[null, totals]];
  return parts.map(([model, part]) => {
    const { inputTokens, outputTokens, cachedReadTokens, cacheCreationTokens, costUsdTicks } = asRecord(part);
    const usage = createUsage(at, model, [inputTokens, outputTokens, cachedReadTokens, cacheCreationTokens]);
    const ticks = asNumber(costUsdTicks);
    return { ...subtractCached(usage), summed: true, costUsd: ticks ? ticks / TICKS_PER_USD : undefined };
  });
}

/** A turn's totals include those of the subagents that finished in it. */
export function subtractChildUsage(usage: Usage, children: readonly Usage[]): Usage {
  const own = { ...usage };
  for (const child of children.filter(({ model }) => model === usage.model)) {
    for (const name of ["input", "output", "cacheRead", "cacheWrite"] as const)
      own[name] = subtract(own[name], child[name]);
    own.costUsd = own.costUsd && child.costUsd ? Math.max(0, own.costUsd - child.costUsd) : undefined;
  }
  return own;
}

/** A subagent that worked in another folder is stored under that project. */
function findChildFile(parentFile: string, id: string, name: string, disk: TrackedFs): string | undefined {
  const project = dirname(dirname(parentFile));
  const toPath = (folder: string) => join(folder, id, name);
  if (disk.isFile(toPath(project))) return toPath(project);
  const elsewhere = disk.list(dirname(project)).map(({ path }) => toPath(path));
  return elsewhere.find((path) => disk.isFile(path));
}

export function readChildUsage(parentFile: string, id: string, out: Recorder): Usage[] {
  if (!/^[\w-]+$/.test(id)) return [];
  const disk = new TrackedFs();
  const log = findChildFile(parentFile, id, LOG, disk);
  out.needs(log ?? join(dirname(dirname(parentFile)), id, LOG));
  if (!log) {
    const totals = findChildFile(parentFile, id, TOTALS, disk);
    return totals ? parseUsageTotals(disk.json(totals).session, null) : [];
  }
  const spent: Usage[] = [];
  readRecords(log, UNCOUNTED, (row) => {
    const update = asRecord(asRecord(row.params).update);
    if (update.sessionUpdate === "turn_completed") spent.push(...parseUsageTotals(update.usage, null));
  });
  return spent;
}
