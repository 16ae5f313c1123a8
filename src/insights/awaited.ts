import type { Entry } from "../model/event.ts";
import type { PendingAction } from "../model/session-fields.ts";

const ASKS = /^(ask_?(user|(user|followup)?_?questions?)|request_user_input|question)$/i;
const OFFERS_PLAN = /^(exit_?plan_?mode|exit_?spec_?mode|plan_exit)$/i;

/** Returns what the session is waiting for if this entry is its last. */
export function detectAwaited(entry: Entry): PendingAction | null {
  if (entry.type === "reply" && entry.proposal) return "approval";
  if (entry.type === "reply") return /[?？؟][\s*_]*$/.test(entry.text.slice(-20)) ? "answer" : null;
  if (entry.type !== "call") return null;
  if (ASKS.test(entry.name)) return "answer";
  return OFFERS_PLAN.test(entry.name) ? "approval" : "result";
}
