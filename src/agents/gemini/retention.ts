import { join } from "node:path";
import { record, text } from "../../model/json.ts";
import type { Disk } from "../shared/tracked-fs.ts";

const DAYS: Readonly<Record<string, number>> = { h: 1 / 24, d: 1, w: 7, m: 30 };

function parseDays(period: string): number | undefined {
  const [, count, unit = ""] = /^(\d+)([hdwm])$/.exec(period) ?? [];
  return Number(count) * (DAYS[unit] ?? 0) || undefined;
}

/** Gemini turns its clean-up off if the age is invalid or below the minimum. */
export function readRetentionDays(root: string, disk: Disk): number | undefined {
  const { enabled, maxAge, minRetention } = record(
    record(disk.json(join(root, "settings.json")).general).sessionRetention,
  );
  const days = enabled === false ? undefined : parseDays(text(maxAge) ?? "30d");
  return days !== undefined && days >= (parseDays(text(minRetention) ?? "") ?? 1) ? days : undefined;
}
