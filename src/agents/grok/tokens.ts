import { dirname, join } from "node:path";
import type { Time, Usage } from "../../model/event.ts";
import { isRecord, number, record } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import { Disk } from "../shared/tracked-fs.ts";
import { LOG, TOTALS } from "./sources.ts";

const TICKS_PER_USD = 1e10;

const less = (count: number | null, part: number | null) => (count === null ? null : Math.max(0, count - (part ?? 0)));

/** Returns one usage for each model of a turn or a whole session. */
export function usagesOf(totals: unknown, at: Time): Usage[] {
  if (!isRecord(totals)) return [];
  const byModel = Object.entries(record(totals.modelUsage));
  const parts: [string | null, unknown][] = byModel.length > 0 ? byModel : [[null, totals]];
  return parts.map(([model, part]) => {
    const counts = record(part);
    const cacheRead = number(counts.cachedReadTokens) ?? null;
    const cacheWrite = number(counts.cacheCreationTokens) ?? null;
    const ticks = number(counts.costUsdTicks);
    return {
      type: "usage",
      summed: true,
      at,
      model,
      input: less(number(counts.inputTokens) ?? null, (cacheRead ?? 0) + (cacheWrite ?? 0)),
      output: number(counts.outputTokens) ?? null,
      cacheRead,
      cacheWrite,
      costUsd: ticks ? ticks / TICKS_PER_USD : undefined,
    };
  });
}

/** A turn's totals include those of the subagents that finished in it. */
export function without(usage: Usage, children: readonly Usage[]): Usage {
  const own = { ...usage };
  for (const child of children.filter(({ model }) => model === usage.model)) {
    for (const name of ["input", "output", "cacheRead", "cacheWrite"] as const)
      own[name] = less(own[name], child[name]);
    own.costUsd = own.costUsd && child.costUsd ? Math.max(0, own.costUsd - child.costUsd) : undefined;
  }
  return own;
}

/** A subagent that worked in another folder is stored under that project. */
function fileOfChild(parentFile: string, id: string, name: string, disk: Disk): string | undefined {
  const project = dirname(dirname(parentFile));
  const fileIn = (folder: string) => join(folder, id, name);
  if (disk.isFile(fileIn(project))) return fileIn(project);
  return disk
    .list(dirname(project))
    .map(({ path }) => fileIn(path))
    .find((path) => disk.isFile(path));
}

export function spentByChild(parentFile: string, id: string, out: Recorder): Usage[] {
  if (!/^[\w-]+$/.test(id)) return [];
  const disk = new Disk();
  const log = fileOfChild(parentFile, id, LOG, disk);
  out.needs(log ?? join(dirname(dirname(parentFile)), id, LOG));
  if (!log) {
    const totals = fileOfChild(parentFile, id, TOTALS, disk);
    return totals ? usagesOf(disk.json(totals).session, null) : [];
  }
  const spent: Usage[] = [];
  readRecords(log, UNCOUNTED, (row) => {
    const update = record(record(row.params).update);
    if (update.sessionUpdate === "turn_completed") spent.push(...usagesOf(update.usage, null));
  });
  return spent;
}
