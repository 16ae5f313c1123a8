/** Reports one session's state, with the quotes from its transcript that support it. */

import { checklistOf, openItems } from "../../insights/checklist.ts";
import { STATE_LABELS } from "../../insights/state.ts";
import { counted } from "../../model/amounts.ts";
import { isTurnPrompt } from "../../model/event.ts";
import { type Line, type Style, span } from "../../model/line.ts";
import { shortPath } from "../../model/paths.ts";
import { oneLine, shorten } from "../../model/safe-text.ts";
import type { Session, StateName } from "../../model/session.ts";
import type { CallStep, Step } from "../../model/step.ts";
import type { History } from "../../search/history.ts";
import { Transcript } from "../../search/transcript.ts";

const QUOTED = 200;
const LISTED = 10;

const STYLES: Readonly<Record<StateName, Style>> = {
  working: { color: "green", bold: true },
  input: { color: "yellow", bold: true },
  approval: { color: "yellow", bold: true },
  idle: { bold: true },
  done: { bold: true },
  stopped: { color: "red", bold: true },
  unknown: { bold: true },
};

const startOf = (text: string) => shorten(oneLine(text.trim().slice(0, 20 * QUOTED)), QUOTED);

/** A reply's conclusion or question is at its end. */
function endOf(text: string): string {
  const signs = [...oneLine(text.trim().slice(-20 * QUOTED))];
  if (signs.length <= QUOTED) return signs.join("");
  const end = signs.slice(1 - QUOTED).join("");
  return `…${end.replace(/^\S{0,20} /, "")}`;
}

const asks = (step: Step) => isTurnPrompt(step) || (step.type === "notice" && step.notice === "task");

function lastTurn(transcript: Transcript): Step[] {
  const backwards: Step[] = [];
  for (const step of transcript.newestFirst()) {
    if (step.rewound) continue;
    backwards.push(step);
    if (asks(step)) break;
  }
  return backwards.reverse();
}

function callText({ name, command, subject, files, input }: CallStep): string {
  const about = command ?? subject ?? files?.[0] ?? input[0];
  return startOf(about ? `${name}: ${about}` : name);
}

function quotesOf(history: History, session: Session) {
  const transcript = Transcript.of(history, session);
  const turn = lastTurn(transcript);
  const textOf = (step?: Step) => (step && "text" in step && step.text) || null;
  const prompt = textOf(turn.find(asks));
  const replyAt = turn.findLastIndex(({ type }) => type === "reply");
  const reply = textOf(turn[replyAt]);
  const error = textOf(turn.findLast((step) => step.type === "notice" && step.notice === "error"));
  const pending = turn.slice(replyAt + 1).flatMap((step) => (step.type === "call" && !step.result ? step : []));
  const open = session.stepsLeft > 0 ? openItems(checklistOf(transcript.all())) : [];
  return {
    last_prompt: prompt && startOf(prompt),
    last_reply: reply && endOf(reply),
    error: session.ending === "error" && error ? startOf(error) : null,
    pending_calls: session.ending === "finished" ? [] : pending.map(callText),
    open_steps: open.map(({ text }) => startOf(history.mask(text))),
  };
}

/** Returns the fields that the table of sessions shows. */
export function summaryOf(history: History, session: Session, now: number) {
  return {
    ...history.stateOf(session, now),
    agent: session.agent,
    project: history.projectOf(session),
    modified_at: new Date(session.modifiedAt),
    title: session.title,
    id: session.id,
    path: session.path,
    cwd: session.cwd,
    pid: history.liveOf(session)?.pid ?? null,
  };
}

export function factLines(label: string, values: readonly (string | null)[]): Line[] {
  const given = values.filter((value) => value !== null);
  const shown = given.length > LISTED ? [...given.slice(0, LISTED), `and ${given.length - LISTED} more`] : given;
  return shown.map((value, i) => [span((i === 0 ? `${label}:` : "").padEnd(10), { dim: true }), span(value)]);
}

function ago(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 120) return `${counted(minutes, "minute")} ago`;
  return `${minutes < 48 * 60 ? counted(Math.floor(minutes / 60), "hour") : counted(Math.floor(minutes / 1440), "day")} ago`;
}

export function statusOf(history: History, session: Session, now: number) {
  const data = { ...summaryOf(history, session, now), ...quotesOf(history, session) };
  const lines: Line[] = [
    [
      span(`${session.agent}:${session.id}`, { color: "yellow" }),
      span("  "),
      span(STATE_LABELS[data.state], STYLES[data.state]),
    ],
    ...factLines("Why", data.evidence),
    ...factLines("Error", [data.error]),
    ...factLines("Pending", data.pending_calls),
    ...factLines("To do", data.open_steps),
    ...factLines("Title", [data.title === data.last_prompt ? null : data.title]),
    ...factLines("Asked", [data.last_prompt]),
    ...factLines("Replied", [data.last_reply]),
    ...factLines("Folder", [session.cwd && shortPath(session.cwd, history.context.host.home)]),
    ...factLines("Active", [ago(now - session.modifiedAt)]),
  ];
  return { data, lines };
}
