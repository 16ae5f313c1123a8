/** Draws the parts of a tab. */

import { formatNumber } from "../../model/amounts.ts";
import { formatChange } from "../../model/call-text.ts";
import { getOutcome } from "../../model/event.ts";
import {
  fit,
  getLineText,
  justifyLine,
  type Line,
  measureLine,
  type Style,
  toSpan,
  truncate,
} from "../../model/line.ts";
import { sanitizeText } from "../../model/safe-text.ts";
import type { Step } from "../../model/step.ts";
import { formatTimeSpan } from "../times.ts";
import { renderChecklistItem } from "../transcript/call-body.ts";
import { type CallOptions, formatFileNames, renderCallSummary } from "../transcript/call-head.ts";
import { renderDiff } from "../transcript/diff.ts";
import { createStyler, END_OF_FAILURE, renderSource, renderText } from "../transcript/folding.ts";
import {
  dimLine,
  drawIndented,
  drawWithBar,
  drawWithLabel,
  flowText,
  narrowForProse,
  type TextArea,
} from "../transcript/layout.ts";
import { renderMarkdown } from "../transcript/markdown.ts";
import { isMatch, markMatches } from "../transcript/matches.ts";
import { createCopiedSpan, tagWhole } from "../transcript/row-source.ts";
import type { StepLines } from "../transcript/step-lines.ts";
import { BOLD, DIM, ERROR, HEADING, renderRule, SPACE, THEME, toSafeSpan, WARNING } from "../widgets/theme.ts";
import type { FileTotal, TabPart, Tone } from "./content.ts";

export type PartOptions = TextArea & CallOptions & Readonly<{ now: number; labelCells: number }>;
type PartOfType<Type extends TabPart["type"]> = Extract<TabPart, { type: Type }>;
type Fact = PartOfType<"fact" | "node">;

const GOOD = THEME.success;
const TONE_STYLES: Readonly<Record<Tone, Style>> = { plain: {}, good: GOOD, warning: WARNING, bad: ERROR, faint: DIM };
const KINDS = { add: toSpan("A ", THEME.added), update: toSpan("M ", WARNING), delete: toSpan("D ", THEME.removed) };
const BLOCKS = 5;
/** Below this width, times and decorations are dropped to leave room for text. */
const MIN_FULL_WIDTH = 56;
/** In a wider table, the columns are too far apart to read across. */
const WIDEST_TABLE = 78;
const WIDEST_TREE = 110;

/** The note follows on the same line if all fits there, and else has lines of its own. */
function renderWithNote(text: Line, note: string, area: TextArea): Line[] {
  if (note === "") return flowText(text, area);
  const faint = toSpan(sanitizeText(note), DIM);
  const both = flowText([...text, toSpan("  "), faint], area);
  return both.length === 1 ? both : [...flowText(text, area), ...flowText([faint], area)];
}

function renderLineCounts({ added, removed }: FileTotal, cells = 0): Line {
  if (added + removed === 0) return [];
  return [
    toSpan(`+${formatNumber(added)}`, THEME.added),
    SPACE,
    toSpan(`-${formatNumber(removed)}`.padEnd(cells), THEME.removed),
  ];
}

/** The share of added and removed lines. */
function renderChangeBar({ added, removed }: FileTotal): Line {
  const filled = Math.min(BLOCKS, added + removed);
  const share = Math.round((filled * added) / Math.max(1, added + removed));
  const green = Math.min(Math.max(share, Math.sign(added)), filled - Math.sign(removed));
  return [
    toSpan("■".repeat(green), THEME.added),
    toSpan("■".repeat(filled - green), ERROR),
    toSpan("·".repeat(BLOCKS - filled), DIM),
  ];
}

function renderFile({ file, as }: PartOfType<"file">, options: PartOptions): Line {
  const name = formatChange({ ...file, diff: "" }, options);
  const renderName = (room: number, style?: Style) =>
    markMatches([toSpan(formatFileNames([name], room), style)], options.needles);
  const counts = renderLineCounts(file);
  if (as === "opening")
    return renderRule(options.width, renderName(options.width - measureLine(counts) - 10, BOLD), counts);
  const width = Math.min(options.width, WIDEST_TABLE);
  const size = width < MIN_FULL_WIDTH ? counts : [...renderLineCounts(file, 5), SPACE, ...renderChangeBar(file)];
  const kind = file.movedTo ? toSpan("R ", THEME.read) : KINDS[file.kind];
  return justifyLine([kind, ...renderName(Math.max(4, width - measureLine(size) - 3))], size, width);
}

function renderCall(step: Step, options: PartOptions): Line[] {
  if (step.type !== "call") return [];
  const { result } = step;
  const outcome = getOutcome(result);
  const sign = outcome === "failed" ? toSpan("✗ ", ERROR) : outcome === "ok" ? toSpan("✓ ", GOOD) : toSpan("· ", DIM);
  const lines = drawWithLabel(options, [sign], (area) => [
    ...tagWhole([renderCallSummary(step, options, area)], sanitizeText(step.command ?? step.input.join("\n"))),
    ...(result && outcome === "failed"
      ? drawWithBar(area, (inner) => renderText(result.text, END_OF_FAILURE, inner, createStyler(DIM)), ERROR)
      : []),
  ]);
  return step.rewound ? lines.map(dimLine) : lines;
}

function renderCause({ by, text, at }: PartOfType<"cause">, { width, needles, now }: PartOptions): Line {
  const speaker = toSpan(`${by} `, by === "you" ? THEME.user : THEME.assistant);
  const time = at === null || width < MIN_FULL_WIDTH ? [] : [SPACE, toSpan(formatTimeSpan(at, at, now), DIM)];
  return justifyLine([speaker, ...markMatches([toSafeSpan(text, { italic: true })], needles)], time, width);
}

function renderFact({ label, text, note, tone }: Fact, options: PartOptions): Line[] {
  const value = [toSpan(sanitizeText(text), TONE_STYLES[tone])];
  const name = [createCopiedSpan(getLineText(fit([toSafeSpan(label)], options.labelCells)), DIM)];
  return drawWithLabel(narrowForProse(options), name, (area) => renderWithNote(value, note, area));
}

/** The note stands at the right, and gives way before the text has half of the row. */
function renderNode({ label, text, note, tone }: Fact, options: PartOptions): Line {
  const width = Math.min(options.width, WIDEST_TREE);
  const left = [
    toSpan(sanitizeText(label).replace(/[\t\n]/g, " "), DIM),
    ...markMatches([toSafeSpan(text, TONE_STYLES[tone])], options.needles),
  ];
  const room = Math.max(width >> 1, width - measureLine(left) - 2);
  return justifyLine(left, width < MIN_FULL_WIDTH ? [] : [SPACE, ...truncate([toSafeSpan(note, DIM)], room)], width);
}

function renderContent(part: TabPart, options: PartOptions): Line[] {
  switch (part.type) {
    case "heading":
      return renderWithNote([toSafeSpan(part.text, HEADING)], part.note, options);
    case "cause":
      return [renderCause(part, options)];
    case "call":
      return renderCall(part.step, options);
    case "file":
      return tagWhole([renderFile(part, options)], sanitizeText(getPartText(part)));
    case "version": {
      const place = [toSpan(`version ${formatNumber(part.number)} of ${formatNumber(part.count)}`, HEADING)];
      const name = formatChange({ path: part.path, kind: "update", diff: "" }, options);
      const room = options.width - measureLine(place) - 10;
      return [renderRule(options.width, [toSpan(formatFileNames([name], room), BOLD)], place)];
    }
    case "source":
      return drawWithBar(options, (area) => renderSource(sanitizeText(part.text), area));
    case "diff":
      return renderDiff(part.text, null, options);
    case "markdown":
      return renderMarkdown(part.text, options, { open: true, spaced: true });
    case "note":
      return flowText([toSpan(sanitizeText(part.text), DIM)], options);
    case "check":
      return renderChecklistItem(part, options);
    case "fact":
      return renderFact(part, options);
    case "node":
      return [renderNode(part, options)];
  }
}

/** Whether the part begins a section, for `]` and `[`. */
export function opensSection(part: TabPart, previous: TabPart | undefined): boolean {
  if (part.type === "heading" || part.type === "version" || (part.type === "file" && part.as === "opening"))
    return true;
  return part.type === "cause" && (previous?.type === "call" || previous?.type === "heading");
}

function needsGap(part: TabPart, previous: TabPart): boolean {
  if (part.type === "cause") return previous.type !== "file" && previous.type !== "version";
  return (
    opensSection(part, previous) || previous.type === "markdown" || (part.type === "diff" && previous.type === "diff")
  );
}

/** The facts of one section share a column, as wide as their longest label needs. */
export function measureLabels(parts: readonly TabPart[]): number[] {
  const cells = parts.map((part) => (part.type === "fact" ? part.label.length + 2 : 0));
  const share = (at: number, from: number) => {
    if (parts[at]?.type !== "heading") cells[at] = Math.max(cells[at] ?? 0, cells[from] ?? 0);
  };
  for (let at = 1; at < parts.length; at++) share(at, at - 1);
  for (let at = parts.length - 2; at >= 0; at--) share(at, at + 1);
  return cells;
}

const drawn = new WeakMap<TabPart, Readonly<{ key: string; result: StepLines }>>();

export function renderPart(part: TabPart, previous: TabPart | undefined, options: PartOptions): StepLines {
  const key = JSON.stringify(options);
  const kept = drawn.get(part);
  if (kept?.key === key) return kept.result;
  const flush =
    opensSection(part, previous) || ["cause", "diff", "source"].includes(part.type) || options.width < MIN_FULL_WIDTH;
  const own = drawIndented(options, flush ? 0 : 2, ({ width }) => renderContent(part, { ...options, width }));
  const gap: Line[] = previous && needsGap(part, previous) ? [[]] : [];
  const lines = [...gap, ...own];
  const result = { lines, matchLines: lines.flatMap((line, at) => (line.some(isMatch) ? at : [])), start: gap.length };
  drawn.set(part, { key, result });
  return result;
}

/** The text to copy for a part, and to find in. */
export function getPartText(part: TabPart): string {
  if (part.type === "file") return part.file.movedTo ?? part.file.path;
  if (part.type === "version") return part.path;
  if (part.type !== "call") return part.text;
  return part.step.type === "call" ? (part.step.command ?? part.step.input.join("\n")) : "";
}
