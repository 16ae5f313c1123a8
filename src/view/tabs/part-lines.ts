/** Draws the parts of a tab. */

import { grouped } from "../../model/amounts.ts";
import { getOutcome } from "../../model/event.ts";
import { fit, type Line, lineWidth, type Style, span, spread } from "../../model/line.ts";
import { safeText } from "../../model/safe-text.ts";
import type { Step } from "../../model/step.ts";
import { checkLines } from "../transcript/call-body.ts";
import { callSummary, changeText, type Folders, filesText } from "../transcript/call-head.ts";
import { diffRows } from "../transcript/diff.ts";
import { type Fold, styled, textRows } from "../transcript/folding.ts";
import { type Area, barred, faded, flow, hanging, indented } from "../transcript/layout.ts";
import { markdownLines } from "../transcript/markdown.ts";
import { isMatch, markMatches } from "../transcript/matches.ts";
import type { StepLines } from "../transcript/step-lines.ts";
import { BOLD, DIM, ERROR, HEADING, rule, SPACE, safe, WARNING } from "../widgets/theme.ts";
import { timeSpan } from "../words.ts";
import type { FileTotal, Part, Tone } from "./content.ts";

export type PartOptions = Area & Folders & Readonly<{ now: number; labelCells: number }>;
type PartOf<Type extends Part["type"]> = Extract<Part, { type: Type }>;

const GOOD: Style = { color: "green" };
const TONE_STYLES: Readonly<Record<Tone, Style>> = { plain: {}, good: GOOD, warning: WARNING, bad: ERROR, faint: DIM };
const KINDS = { add: span("A ", GOOD), update: span("M ", WARNING), delete: span("D ", ERROR) };
const END_OF_FAILURE: Fold = { head: 0, tail: 3, rows: 1 };
const BLOCKS = 5;
/** Below this width, times and decorations are dropped to leave room for text. */
const ROOMY = 56;
/** In a wider table, the columns are too far apart to read across. */
const WIDEST_TABLE = 78;

/** The note follows on the same line if all fits there, and else has lines of its own. */
function noted(text: Line, note: string, area: Area): Line[] {
  if (note === "") return flow(text, area);
  const faint = span(safeText(note), DIM);
  const both = flow([...text, span("  "), faint], area);
  return both.length === 1 ? both : [...flow(text, area), ...flow([faint], area)];
}

function sizeOf({ added, removed }: FileTotal, cells = 0): Line {
  if (added + removed === 0) return [];
  return [span(`+${grouped(added)}`, GOOD), SPACE, span(`-${grouped(removed)}`.padEnd(cells), ERROR)];
}

/** The share of added and removed lines. */
function blocksOf({ added, removed }: FileTotal): Line {
  const filled = Math.min(BLOCKS, added + removed);
  const share = Math.round((filled * added) / Math.max(1, added + removed));
  const green = Math.min(Math.max(share, Math.sign(added)), filled - Math.sign(removed));
  return [
    span("■".repeat(green), GOOD),
    span("■".repeat(filled - green), ERROR),
    span("·".repeat(BLOCKS - filled), DIM),
  ];
}

function fileLine({ file, as }: PartOf<"file">, options: PartOptions): Line {
  const name = (room: number, style?: Style) =>
    markMatches([span(filesText([changeText({ ...file, diff: "" }, options)], room), style)], options.needles);
  if (as === "opening")
    return rule(options.width, name(options.width - lineWidth(sizeOf(file)) - 10, BOLD), sizeOf(file));
  const width = Math.min(options.width, WIDEST_TABLE);
  const size = width < ROOMY ? sizeOf(file) : [...sizeOf(file, 5), SPACE, ...blocksOf(file)];
  const kind = file.movedTo ? span("R ", { color: "blue" }) : KINDS[file.kind];
  return spread([kind, ...name(Math.max(4, width - lineWidth(size) - 3))], size, width);
}

function callLines(step: Step, options: PartOptions): Line[] {
  if (step.type !== "call") return [];
  const { result } = step;
  const outcome = getOutcome(result);
  const sign = outcome === "failed" ? span("✗ ", ERROR) : outcome === "ok" ? span("✓ ", GOOD) : span("· ", DIM);
  const lines = hanging(options, [sign], (area) => [
    callSummary(step, options, area),
    ...(result && outcome === "failed"
      ? barred(area, (inner) => textRows(result.text, END_OF_FAILURE, inner, styled(DIM)), ERROR)
      : []),
  ]);
  return step.rewound ? lines.map(faded) : lines;
}

function causeLine({ by, text, at }: PartOf<"cause">, { width, needles, now }: PartOptions): Line {
  const speaker = span(`${by} `, { bold: true, color: by === "you" ? "blue" : "magenta" });
  const time = at === null || width < ROOMY ? [] : [SPACE, span(timeSpan(at, at, now), DIM)];
  return spread([speaker, ...markMatches([safe(text, { italic: true })], needles)], time, width);
}

function factLines({ label, text, note, tone }: PartOf<"fact">, options: PartOptions): Line[] {
  const value = [span(safeText(text), TONE_STYLES[tone])];
  return hanging(options, fit([safe(label, DIM)], options.labelCells), (area) => noted(value, note, area));
}

function ownLines(part: Part, options: PartOptions): Line[] {
  switch (part.type) {
    case "heading":
      return noted([safe(part.text, HEADING)], part.note, options);
    case "cause":
      return [causeLine(part, options)];
    case "call":
      return callLines(part.step, options);
    case "file":
      return [fileLine(part, options)];
    case "diff":
      return diffRows(part.text, null, options);
    case "markdown":
      return markdownLines(part.text, options, { open: true, spaced: true });
    case "note":
      return flow([span(safeText(part.text), DIM)], options);
    case "check":
      return checkLines(part, options);
    case "fact":
      return factLines(part, options);
  }
}

/** Whether the part begins a section, for `]` and `[`. */
export function opensSection(part: Part, previous: Part | undefined): boolean {
  if (part.type === "heading" || (part.type === "file" && part.as === "opening")) return true;
  return part.type === "cause" && (previous?.type === "call" || previous?.type === "heading");
}

function needsGap(part: Part, previous: Part): boolean {
  if (part.type === "cause") return previous.type !== "file";
  return (
    opensSection(part, previous) || previous.type === "markdown" || (part.type === "diff" && previous.type === "diff")
  );
}

/** The facts of one section share a column, as wide as their longest label needs. */
export function labelCells(parts: readonly Part[]): number[] {
  const cells = parts.map((part) => (part.type === "fact" ? part.label.length + 2 : 0));
  const share = (at: number, from: number) => {
    if (parts[at]?.type !== "heading") cells[at] = Math.max(cells[at] ?? 0, cells[from] ?? 0);
  };
  for (let at = 1; at < parts.length; at++) share(at, at - 1);
  for (let at = parts.length - 2; at >= 0; at--) share(at, at + 1);
  return cells;
}

const drawn = new WeakMap<Part, Readonly<{ key: string; result: StepLines }>>();

export function partLines(part: Part, previous: Part | undefined, options: PartOptions): StepLines {
  const key = JSON.stringify(options);
  const kept = drawn.get(part);
  if (kept?.key === key) return kept.result;
  const flush = opensSection(part, previous) || part.type === "cause" || part.type === "diff" || options.width < ROOMY;
  const own = indented(options, flush ? 0 : 2, ({ width }) => ownLines(part, { ...options, width }));
  const gap: Line[] = previous && needsGap(part, previous) ? [[]] : [];
  const lines = [...gap, ...own];
  const result = { lines, matchLines: lines.flatMap((line, at) => (line.some(isMatch) ? at : [])), start: gap.length };
  drawn.set(part, { key, result });
  return result;
}

/** The text to copy for a part, and to find in. */
export function partText(part: Part): string {
  if (part.type === "file") return part.file.movedTo ?? part.file.path;
  if (part.type !== "call") return part.text;
  return part.step.type === "call" ? (part.step.command ?? part.step.input.join("\n")) : "";
}
