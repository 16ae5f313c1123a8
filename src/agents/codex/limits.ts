import type { Time } from "../../model/event.ts";
import { asNumber, asRecord, asTime, type Json } from "../../model/json.ts";
import type { LimitReading } from "../../model/limits.ts";

/** Reads the `rate_limits` of a token count. Those with another id belong to one model, not to the plan. */
export function parseRateLimits(limits: Json, at: Time): LimitReading[] {
  if (at === null || (limits.limit_id ?? "codex") !== "codex") return [];
  return [limits.primary, limits.secondary].map(asRecord).flatMap((window) => {
    const [used, length, delay] = [window.used_percent, window.window_minutes, window.resets_in_seconds].map(asNumber);
    // Older versions give the seconds that are left, and a length that is one minute short.
    const resetsAt = asTime(window.resets_at ?? (delay === undefined ? null : at + delay * 1000));
    if (used === undefined || length === undefined || length < 1 || resetsAt === null) return [];
    const minutes = Math.round(length % 60 === 59 ? length + 1 : length);
    return { minutes, usedPercent: Math.min(Math.max(used, 0), 100), resetsAt, at };
  });
}
