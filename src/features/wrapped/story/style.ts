/** Classifies a working style by three measures. */
import { formatNumber, pluralize } from "../../../model/amounts.ts";
import type { ConversationAccumulator } from "./accumulator.ts";

export const MIN_PROMPTS = 10;

/** The trait is `high` from the threshold up, and otherwise `low`. */
type Scale = Readonly<{ id: string; low: string; high: string; threshold: number }>;
type Axis = Scale & Readonly<{ value: number; trait: string; evidence: string }>;
export type WorkingStyle = Readonly<{ name: string; description: string; axes: readonly Axis[] }>;

/** Indexed by the three traits as binary digits, where high is 1. */
const STYLES = [
  ["The Switchboard Operator", "Quick words, quick turns, and a line open to every project."],
  ["The Pair Programmer", "One codebase, short exchanges, and your hand never far from the wheel."],
  ["The Dispatcher", "A few words, and another agent is off on another job."],
  ["The Captain", "You name the heading and leave the sailing to the crew."],
  ["The Consultant", "You bring the whole picture to each project, and check every step."],
  ["The Watchmaker", "One mechanism, exact instructions, one small turn at a time."],
  ["The Director", "A full script for every set, and then you let the cameras roll."],
  ["The Architect", "You draw the plans for one building, and let it be built."],
] as const;

function createAxis(scale: Scale, value: number, evidence: string): Axis {
  return { ...scale, value, trait: value >= scale.threshold ? scale.high : scale.low, evidence };
}

/** Returns null if there are too few prompts. Values are rounded down, so that they agree with their traits. */
export function classifyWorkingStyle(counts: ConversationAccumulator): WorkingStyle | null {
  const { prompts, lengths, replies, calls, projects } = counts;
  if (prompts < MIN_PROMPTS) return null;
  const words = lengths.toSorted((a, b) => a - b)[Math.floor(prompts / 2)] ?? 0;
  const steps = Math.floor((10 * (replies + calls)) / prompts) / 10;
  const inTop = projects.top[1];
  const focus = Math.floor((100 * inTop) / prompts);
  const axes = [
    createAxis(
      { id: "words_per_prompt", low: "Brief", high: "Detailed", threshold: 25 },
      words,
      `Your median prompt has ${pluralize(words, "word")}, code aside. Detailed starts at 25.`,
    ),
    createAxis(
      { id: "steps_per_prompt", low: "Hands-on", high: "Hands-off", threshold: 10 },
      steps,
      `A prompt led to ${steps} replies and tool calls on average. Hands-off starts at 10.`,
    ),
    createAxis(
      { id: "top_project_percent", low: "Roaming", high: "Focused", threshold: 50 },
      focus,
      `${focus}% of your prompts (${formatNumber(inTop)} of ${formatNumber(prompts)}) went to one project. Focused starts at 50%.`,
    ),
  ];
  const number = axes.reduce((sum, { trait, high }) => sum * 2 + Number(trait === high), 0);
  const [name, description] = STYLES[number] ?? STYLES[0];
  return { name, description, axes };
}
