/** Sessions that record a plan's limits, or ran out of quota, a short while ago. */
import { HOUR, MINUTE } from "../../src/model/time-spec.ts";
import * as cl from "./claude-rows.ts";
import * as cx from "./codex-rows.ts";

/** A time some hours from now, on a whole minute. */
export const inHours = (hours) => Math.floor((Date.now() + hours * HOUR) / MINUTE) * MINUTE;
export const toClock = (at) => new Date(at).toISOString().slice(11, 16);

const toWindow = (window_minutes, window) =>
  window ? { used_percent: window[0], window_minutes, resets_at: window[1] / 1000 } : null;

/** Each window is its use and its reset time. */
export const rateLimits = (short, week, limit_id = "codex") =>
  cx.event("token_count", {
    info: null,
    rate_limits: { limit_id, primary: toWindow(300, short), secondary: toWindow(10080, week) },
  });

export function writeOutOfQuota(home, until, options = {}) {
  const clock = new Date(until).toLocaleTimeString("en-US", { timeZone: "UTC", timeStyle: "short" });
  const text = `You've hit your session limit · resets ${clock.replace(/\s/, "").toLowerCase()} (UTC)`;
  const rows = [cl.prompt("Port the parser"), cl.reply(text, { isApiErrorMessage: true, model: "<synthetic>" })];
  return cl.writeSession(home, rows, { at: Math.min(inHours(-0.2), until - HOUR), ...options });
}
