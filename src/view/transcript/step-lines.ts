import { getRecordedChanges } from "../../model/call-text.ts";
import { type Line, toSpan } from "../../model/line.ts";
import type { Needle } from "../../model/needles.ts";
import { sanitizeText } from "../../model/safe-text.ts";
import type { Step } from "../../model/step.ts";
import { DIM } from "../widgets/theme.ts";
import { type PendingCall, renderVerb } from "./call-head.ts";
import type { AgentLabel } from "./heading.ts";
import { describeStepStatus, renderHeading, renderSpeaker, startsTurn } from "./heading.ts";
import { isHighlighterLoaded } from "./highlight.ts";
import type { TextArea } from "./layout.ts";
import { dimLine, drawIndented, drawWithLabel, renderLabelledRule } from "./layout.ts";
import { hasMatch, isMatch } from "./matches.ts";
import { listSearchedTexts, renderStepBody } from "./step-body.ts";

export type StepOptions = Readonly<{
  width: number;
  agent: AgentLabel;
  home: string;
  cwd: string | null;
  /** A match inside folded or hidden text reveals the lines around it. */
  needles: readonly Needle[];
  /** `line`: one line for a call, with the end of a failure and the lines around matches. */
  tools: "line" | "full" | "hidden";
  thinking: boolean;
  /** The speaker stands in a column at the left, and there are no blank lines between steps. */
  compact: boolean;
  /** Colour code blocks, once the highlighter is loaded. */
  highlight: boolean;
  /** The key that folded text names, as in "(o opens)". */
  openKey: string | null;
  now: number;
  pending?: PendingCall;
}>;

/** Each line is at most `width` cells. `matchLines` are the indexes of those that hold a highlight. */
export type StepLines = Readonly<{
  lines: readonly Line[];
  matchLines: readonly number[];
  /** The index of the step's own first line, after any gap and heading. */
  start: number;
}>;

const MARGIN = 2;
const VERB_CELLS = 6;

function isOpen(step: Step, toggled: boolean, options: StepOptions): boolean {
  if (step.type === "call") return (options.tools === "full") !== toggled;
  return step.type === "thinking" ? options.thinking !== toggled : toggled;
}

function isHidden(step: Step, toggled: boolean, options: StepOptions): boolean {
  const hideable = step.type === "thinking" || (step.type === "call" && options.tools === "hidden");
  return hideable && !isOpen(step, toggled, options) && !hasMatch(listSearchedTexts(step), options.needles);
}

/**
 * The blank line and heading above a step. A hidden step gives them too, on behalf of the next one that is shown,
 * which cannot see what came before.
 */
function renderLeadIn(step: Step, previous: Step | undefined, options: StepOptions): Line[] {
  const status = describeStepStatus(step);
  if (options.compact) {
    return status === describeStepStatus(previous)
      ? []
      : [renderLabelledRule([toSpan(status || "this session", DIM)], options.width)];
  }
  const gap: Line[] = previous && !isHidden(previous, false, options) ? [[]] : [];
  if (step.type === "notice") return gap;
  if (startsTurn(step, previous)) return [...gap, renderHeading(step, previous, options)];
  return step.type === "call" && previous?.type === "call" && options.tools !== "full" ? [] : gap;
}

function renderBodyWithMargin(step: Step, open: boolean, options: StepOptions): Line[] {
  const draw = (area: TextArea) => renderStepBody(step, { ...options, open }, area);
  if (step.type === "notice") return draw(options);
  if (!options.compact) {
    return drawIndented(options, MARGIN, (area) =>
      step.type === "call" ? drawWithLabel(area, renderVerb(step, VERB_CELLS), draw) : draw(area),
    );
  }
  const cells = Math.max(VERB_CELLS, options.agent.id.length) + MARGIN;
  if (step.type === "call") return drawWithLabel(options, renderVerb(step, cells), draw);
  if (step.type === "thinking") return drawWithLabel(options, [toSpan("think".padEnd(cells), DIM)], draw);
  return drawWithLabel(options, renderSpeaker(step, options.agent, cells), draw);
}

function build(step: Step, previous: Step | undefined, toggled: boolean, options: StepOptions): StepLines {
  if (options.width < 1) return { lines: [], matchLines: [], start: 0 };
  const body = isHidden(step, toggled, options)
    ? []
    : renderBodyWithMargin(step, isOpen(step, toggled, options), options);
  const lines = [...renderLeadIn(step, previous, options), ...(step.rewound ? body.map(dimLine) : body)];
  const matchLines = options.needles.length === 0 ? [] : lines.flatMap((line, at) => (line.some(isMatch) ? [at] : []));
  return { lines, matchLines, start: lines.length - body.length };
}

type CachedStep = Readonly<{ key: string; previous: Step | undefined; result: StepLines }>;

/** The last two drawings of each step: the preview's and the reader's. */
const drawn = new WeakMap<Step, readonly CachedStep[]>();

function getCacheKey(toggled: boolean, options: StepOptions): string {
  const { width, agent, home, cwd, needles, tools, thinking, compact, openKey } = options;
  const coloured = options.highlight && isHighlighterLoaded();
  const today = new Date(options.now).setHours(0, 0, 0, 0);
  const flags = [toggled, thinking, compact, openKey, coloured];
  return JSON.stringify([flags, width, agent.id, home, cwd, needles, tools, today, options.pending]);
}

/** `previous` decides on the blank line and the heading. `toggled` inverts the step's folding. */
export function renderStep(step: Step, previous: Step | undefined, toggled: boolean, options: StepOptions): StepLines {
  const key = getCacheKey(toggled, options);
  const earlier = drawn.get(step) ?? [];
  const kept = earlier.find((each) => each.key === key && each.previous === previous);
  if (kept) return kept.result;
  const result = build(step, previous, toggled, options);
  drawn.set(step, [{ key, previous, result }, ...earlier.slice(0, 1)]);
  return result;
}

/** The text to copy for a step: as it was written, but safe to paste into a terminal. */
export function getStepText(step: Step): string {
  if (step.type !== "call") return sanitizeText(step.text ?? "");
  const diffs = getRecordedChanges(step).filter((change) => change.diff !== "");
  const input = diffs.length > 0 ? diffs.flatMap((change) => [change.path, change.diff]) : step.input;
  return sanitizeText([...(step.command ? [step.command] : input), step.result?.text].filter(Boolean).join("\n"));
}
