import { type Color, type Line, span, spread, truncate } from "../../model/line.ts";
import type { Step } from "../../model/step.ts";
import { MONTHS } from "../../model/time-spec.ts";
import { DIM } from "./layout.ts";

export type Agent = Readonly<{ id: string; color: Color }>;

const DAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

function sameDay(a: number, b: number): boolean {
  return new Date(a).toDateString() === new Date(b).toDateString();
}

function timeText(at: number, before: number, now: number): string {
  const date = new Date(at);
  const time = date.toTimeString().slice(0, 5);
  if (sameDay(at, before)) return time;
  const year = date.getFullYear() === new Date(now).getFullYear() ? "" : ` ${date.getFullYear()}`;
  return `${DAYS[date.getDay()]} ${date.getDate()} ${MONTHS[date.getMonth()]}${year} ${time}`;
}

function voiceOf({ type }: Step): string {
  return type === "thinking" || type === "call" ? "reply" : type;
}

export function speakerOf(step: Step, agent: Agent, cells = 0): Line {
  if (step.type === "prompt") return [span("you".padEnd(cells), { bold: true, color: "blue" })];
  if (step.type === "unknown") return [span("text".padEnd(cells), DIM)];
  return [span(agent.id.padEnd(cells), { bold: true, color: agent.color })];
}

/** Returns "inherited", "rewound" or both, or an empty string for an ordinary step. */
export function standingOf(step: Step | undefined): string {
  return [step?.inherited && "inherited", step?.rewound && "rewound"].filter(Boolean).join(", ");
}

export function startsTurn(step: Step, previous: Step | undefined): boolean {
  if (!previous || step.type === "prompt" || voiceOf(step) !== voiceOf(previous)) return true;
  if (standingOf(step) !== standingOf(previous)) return true;
  return step.at !== null && previous.at !== null && !sameDay(step.at, previous.at);
}

export function headingLine(
  step: Step,
  previous: Step | undefined,
  options: Readonly<{ agent: Agent; width: number; now: number }>,
): Line {
  const { agent, width, now } = options;
  const standing = standingOf(step);
  const left = [...speakerOf(step, agent), span(standing && `  ${standing}`, { dim: true, italic: true })];
  // A notice shows no time, so a day that began with one has not been named yet.
  const before = previous?.type === "notice" ? now : (previous?.at ?? now);
  const time = step.at === null ? "" : timeText(step.at, before, now);
  const fits = time !== "" && time.length + agent.id.length < width;
  return fits ? spread(left, [span(time, DIM)], width) : truncate(left, width);
}
