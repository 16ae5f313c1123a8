import { justifyLine, type Line, toSpan, truncate } from "../../model/line.ts";
import type { Step } from "../../model/step.ts";
import { formatClock, formatScreenDate, isSameDay } from "../times.ts";
import { DIM, THEME } from "../widgets/theme.ts";

export type AgentLabel = Readonly<{ id: string }>;

type HeadingOptions = Readonly<{ agent: AgentLabel; width: number; now: number }>;

const DAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

function formatTime(at: number, before: number, now: number): string {
  if (isSameDay(at, before)) return formatClock(at);
  return `${DAYS[new Date(at).getDay()]} ${formatScreenDate(at, now)} ${formatClock(at)}`;
}

function getSpeakerKind({ type }: Step): string {
  return type === "thinking" || type === "call" ? "reply" : type;
}

export function renderSpeaker(step: Step, agent: AgentLabel, cells = 0): Line {
  if (step.type === "prompt") return [toSpan("you".padEnd(cells), THEME.user)];
  if (step.type === "unknown") return [toSpan("text".padEnd(cells), DIM)];
  return [toSpan(agent.id.padEnd(cells), THEME.assistant)];
}

/** Returns "inherited", "rewound" or both, or an empty string for an ordinary step. */
export function describeStepStatus(step: Step | undefined): string {
  return [step?.inherited && "inherited", step?.rewound && "rewound"].filter(Boolean).join(", ");
}

export function startsTurn(step: Step, previous: Step | undefined): boolean {
  if (!previous || step.type === "prompt" || getSpeakerKind(step) !== getSpeakerKind(previous)) return true;
  if (describeStepStatus(step) !== describeStepStatus(previous)) return true;
  return step.at !== null && previous.at !== null && !isSameDay(step.at, previous.at);
}

export function renderHeading(step: Step, previous: Step | undefined, { agent, width, now }: HeadingOptions): Line {
  const status = describeStepStatus(step);
  const left = [...renderSpeaker(step, agent), toSpan(status && `  ${status}`, { ...DIM, italic: true })];
  // A notice shows no time, so a day that began with one has not been named yet.
  const before = previous?.type === "notice" ? now : (previous?.at ?? now);
  const time = step.at === null ? "" : formatTime(step.at, before, now);
  const fits = time !== "" && time.length + agent.id.length < width;
  return fits ? justifyLine(left, [toSpan(time, DIM)], width) : truncate(left, width);
}
