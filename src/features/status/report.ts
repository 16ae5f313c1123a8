/** Reports one session's state, with the quotes from its transcript that support it. */

import { listPlanLimits } from "../../history/limits.ts";
import { buildLiveBoard, listPendingCalls } from "../../history/live-activity.ts";
import { buildChecklist, listOpenItems } from "../../insights/checklist.ts";
import { STATE_LABELS } from "../../insights/state.ts";
import { pluralize } from "../../model/amounts.ts";
import { isTurnPrompt } from "../../model/event.ts";
import { type Color, type Line, toSpan } from "../../model/line.ts";
import { describeOverlap, formatDetail, type LiveActivity } from "../../model/live-activity.ts";
import { shortenPath } from "../../model/paths.ts";
import { collapseWhitespace, shorten } from "../../model/safe-text.ts";
import type { Session, StateName } from "../../model/session.ts";
import type { CallStep, Step } from "../../model/step.ts";
import { toDate } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { Transcript, WITHOUT_OUTPUT } from "../../search/transcript.ts";
import { describeLimits, suggestHandoff, toLimitRow } from "./limits.ts";

const MAX_QUOTE_LENGTH = 200;
const MAX_LISTED = 10;

const COLORS: Readonly<Partial<Record<StateName, Color>>> = {
  working: "green",
  input: "yellow",
  approval: "yellow",
  stopped: "red",
};

const quoteStart = (text: string) =>
  shorten(collapseWhitespace(text.trim().slice(0, 20 * MAX_QUOTE_LENGTH)), MAX_QUOTE_LENGTH);

/** A reply's conclusion or question is at its end. */
function quoteEnd(text: string): string {
  const signs = [...collapseWhitespace(text.trim().slice(-20 * MAX_QUOTE_LENGTH))];
  if (signs.length <= MAX_QUOTE_LENGTH) return signs.join("");
  const end = signs.slice(1 - MAX_QUOTE_LENGTH).join("");
  return `…${end.replace(/^\S{0,20} /, "")}`;
}

const isRequest = (step: Step) => isTurnPrompt(step) || (step.type === "notice" && step.notice === "task");

function readLastTurn(transcript: Transcript): Step[] {
  const backwards: Step[] = [];
  for (const step of transcript.streamNewestFirst()) {
    if (step.rewound) continue;
    backwards.push(step);
    if (isRequest(step)) break;
  }
  return backwards.reverse();
}

function describeCall({ name, command, subject, files, input }: CallStep): string {
  const about = command ?? subject ?? files?.[0] ?? input[0];
  return quoteStart(about ? `${name}: ${about}` : name);
}

export function readQuotes(history: History, session: Session) {
  const transcript = Transcript.get(history, session);
  const turn = readLastTurn(transcript);
  const getText = (step?: Step) => (step && "text" in step && step.text) || null;
  const prompt = getText(turn.find(isRequest));
  const reply = getText(turn.findLast(({ type }) => type === "reply"));
  const error = getText(turn.findLast((step) => step.type === "notice" && step.notice === "error"));
  const open =
    session.stepsLeft > 0 ? listOpenItems(buildChecklist(transcript.streamSteps({ textKinds: WITHOUT_OUTPUT }))) : [];
  return {
    last_prompt: prompt && quoteStart(prompt),
    last_reply: reply && quoteEnd(reply),
    error: session.ending === "error" && error ? quoteStart(error) : null,
    pending_calls: session.ending === "finished" ? [] : listPendingCalls(turn).map(describeCall),
    open_steps: open.map(({ text }) => quoteStart(history.mask(text))),
  };
}

export function toActivityFields(activity: LiveActivity | undefined) {
  return {
    since_at: toDate(activity?.since ?? null),
    activity: activity ? formatDetail(activity) : null,
    overlaps: (activity?.overlaps ?? []).map(({ path, other, sameFile }) => ({ path, other, same_file: sameFile })),
  };
}

function summarizeStatus(history: History, session: Session, now: number) {
  return {
    ...history.getState(session, now),
    agent: session.agent,
    project: history.getProjectName(session),
    modified_at: new Date(session.modifiedAt),
    title: session.title,
    id: session.id,
    path: session.path,
    cwd: session.cwd,
    pid: history.getLiveSession(session)?.pid ?? null,
    out_of_quota: session.outOfQuota,
    quota_resets_at: toDate(session.quotaResetsAt),
    handoff_cmd: suggestHandoff(history, session, now),
  };
}

export function renderStatusFact(label: string, values: readonly (string | null)[]): Line[] {
  const given = values.filter((value) => value !== null);
  const shown =
    given.length > MAX_LISTED ? [...given.slice(0, MAX_LISTED), `and ${given.length - MAX_LISTED} more`] : given;
  return shown.map((value, i) => [toSpan((i === 0 ? `${label}:` : "").padEnd(10), { dim: true }), toSpan(value)]);
}

function formatTimeAgo(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 120) return `${pluralize(minutes, "minute")} ago`;
  return `${minutes < 48 * 60 ? pluralize(Math.floor(minutes / 60), "hour") : pluralize(Math.floor(minutes / 1440), "day")} ago`;
}

export function buildStatusReport(history: History, session: Session, now: number) {
  const limits = listPlanLimits(history, now).filter(
    ({ agent, root }) => agent === session.agent && root === session.root,
  );
  const data = {
    ...summarizeStatus(history, session, now),
    ...toActivityFields(buildLiveBoard(history, now).get(session.key)?.activity),
    ...readQuotes(history, session),
    limits: limits.map(toLimitRow),
  };
  const state = toSpan(STATE_LABELS[data.state], { color: COLORS[data.state], bold: true });
  const lines: Line[] = [
    [toSpan(`${session.agent}:${session.id}`, { color: "yellow" }), toSpan("  "), state],
    ...renderStatusFact("Why", data.evidence),
    ...renderStatusFact("Error", [data.error]),
    ...renderStatusFact("Go on", [data.handoff_cmd]),
    ...renderStatusFact("Limits", describeLimits(limits, now)),
    ...renderStatusFact("Pending", data.pending_calls),
    ...renderStatusFact(
      "Overlap",
      data.overlaps.map(({ path, other, same_file }) => describeOverlap(path, [other], same_file)),
    ),
    ...renderStatusFact("To do", data.open_steps),
    ...renderStatusFact("Title", [data.title === data.last_prompt ? null : data.title]),
    ...renderStatusFact("Asked", [data.last_prompt]),
    ...renderStatusFact("Replied", [data.last_reply]),
    ...renderStatusFact("Folder", [session.cwd && shortenPath(session.cwd, history.context.host.home)]),
    ...renderStatusFact("Active", [formatTimeAgo(now - session.modifiedAt)]),
  ];
  return { data, lines };
}
