/** Infers what a session is doing from its row in the index and its agent's live status. */

import { pluralize } from "../model/amounts.ts";
import type { LiveSession, Session, SessionState, StateName } from "../model/session.ts";
import { describeQuotaStop, type QuotaFields } from "./limits.ts";

/** Where an agent does not say which sessions it has open, a turn counts as under way for this long after a message. */
export const QUIET_MS = 5 * 60_000;

/** An agent that only says "open" may have resumed a turn that was cut off. No model thinks for this long. */
export const STALE_MS = 60 * 60_000;

export const STATE_LABELS: Readonly<Record<StateName, string>> = {
  working: "working",
  input: "waiting for input",
  approval: "waiting for approval",
  idle: "idle",
  done: "done",
  stopped: "stopped with work left",
  unknown: "unknown",
};

export type StateSignals = Readonly<{
  session: Pick<Session, "ending" | "awaits" | "stepsLeft"> & QuotaFields;
  live: LiveSession | null;
  /** With no `live`, it is known to be closed: its agent records which sessions are open. */
  tracked: boolean;
  /** The time since its last message, or that of a subagent. */
  quietMs: number;
  /** For a subagent: the session above it is in the middle of a turn. */
  parentBusy?: boolean;
}>;

type Verdict = readonly [StateName, ...evidence: string[]];

const CUT_SHORT = { interrupted: "its last turn was interrupted", error: "its last turn ended on an error" };
const AWAITED = {
  result: "a tool call has no result",
  answer: "its question has no answer",
  approval: "its plan has not been approved",
  summary: "its checklist is done, and only the closing reply is missing",
};

function describeMidTurn({ awaits }: StateSignals["session"]): string {
  return awaits ? AWAITED[awaits] : "its last turn has not ended";
}

function inferInProgress(session: StateSignals["session"], ...more: string[]): Verdict {
  const state = session.awaits === "answer" ? "input" : session.awaits === "approval" ? "approval" : "working";
  return [state, describeMidTurn(session), ...more];
}

function inferWhileOpen({ session, quietMs }: StateSignals, live: LiveSession): Verdict {
  const { ending, awaits } = session;
  if (live.state === "working") return ["working", "its agent says that it is busy"];
  if (live.state === "waiting") {
    const said = `its agent says that it is waiting${live.waitingFor ? ` (${live.waitingFor})` : ""}`;
    // An agent may show a question in the same kind of prompt as a permission.
    const approves = live.waitingFor
      ? /permission|approv/i.test(live.waitingFor)
      : awaits !== null && awaits !== "summary";
    return [approves && awaits !== "answer" ? "approval" : "input", said, ...(awaits ? [AWAITED[awaits]] : [])];
  }
  if (ending === "interrupted" || ending === "error") return ["stopped", CUT_SHORT[ending]];
  if (ending === "open") {
    if (live.state === "idle")
      return ["stopped", "its agent is idle in the middle of a turn", describeMidTurn(session)];
    if (awaits === "result")
      return inferInProgress(session, "its agent does not say whether the call runs or needs approval");
    const stale = (awaits === null || awaits === "summary") && quietMs >= STALE_MS;
    return stale
      ? ["stopped", describeMidTurn(session), "it has written nothing for over an hour"]
      : inferInProgress(session);
  }
  if (awaits === "approval") return ["approval", AWAITED.approval];
  return awaits === "answer" ? ["input", "its last reply asks a question"] : ["idle", "its last turn ended"];
}

function inferWhileClosed({ session, tracked, quietMs, parentBusy }: StateSignals): Verdict {
  const { ending, awaits, stepsLeft } = session;
  if (ending === "interrupted" || ending === "error") return ["stopped", CUT_SHORT[ending]];
  // The plan can still be approved when the session is resumed.
  if (awaits === "approval") return ["approval", AWAITED.approval];
  if (ending === "finished") {
    const last = awaits === "answer" ? "its last turn ended with a question" : "its last turn ended";
    return [stepsLeft > 0 ? "stopped" : "done", last];
  }
  if (parentBusy) return inferInProgress(session, "the session that started it is under way");
  if (awaits === "summary" && (tracked || quietMs >= QUIET_MS)) return ["done", AWAITED.summary];
  if (tracked) return ["stopped", "it was closed in the middle of a turn", ...(awaits ? [AWAITED[awaits]] : [])];
  const minutes = pluralize(QUIET_MS / 60_000, "minute");
  return Math.abs(quietMs) < QUIET_MS
    ? inferInProgress(session, `it wrote in the last ${minutes}`)
    : ["stopped", describeMidTurn(session), `it has written nothing for over ${minutes}`];
}

/** A state that is right whether or not the agent still runs. A turn with recent output counts as in progress. */
function inferWithoutProcess(signals: StateSignals, live: LiveSession): Verdict {
  const hidden = "its agent recorded it as open, but this sandbox hides whether that process still runs";
  const open = inferWhileOpen(signals, live);
  const [closed] = inferWhileClosed({ ...signals, tracked: false });
  const isRecent = isInProgress(closed) && isInProgress(open[0]);
  return open[0] === closed || isRecent ? [...open, hidden] : ["unknown", hidden];
}

export function inferSessionState(signals: StateSignals, now: number): SessionState {
  const { live, session } = signals;
  const [state, ...evidence] = live
    ? (live.unconfirmed ? inferWithoutProcess : inferWhileOpen)(signals, live)
    : inferWhileClosed(signals);
  const quota = state !== "working" && describeQuotaStop(session, now);
  if (quota) evidence.splice(0, evidence[0] === CUT_SHORT.error ? 1 : 0, `it ran ${quota}`);
  if (session.stepsLeft > 0) {
    const open = `its checklist has ${pluralize(session.stepsLeft, "open step")}`;
    evidence.splice(state === "stopped" && session.ending === "finished" ? 0 : evidence.length, 0, open);
  }
  if (live && !live.unconfirmed)
    evidence.push(`it is open in its agent${live.pid === null ? "" : ` (process ${live.pid})`}`);
  return { state, evidence };
}

/** Whether the session will continue, by itself or as soon as the user answers. */
export function isInProgress(state: StateName): boolean {
  return state === "working" || state === "input" || state === "approval";
}
