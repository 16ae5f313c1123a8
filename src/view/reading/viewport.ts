/** Computes the visible lines around a cursor. Only the steps that it visits are drawn. */

import type { CodeBlock } from "../../model/code-blocks.ts";
import { type Line, truncate } from "../../model/line.ts";
import { describeError } from "../../model/user-error.ts";
import type { Anchor, LineSelection } from "../state.ts";
import { locateBlocks } from "../transcript/drawn-blocks.ts";
import { findBestMatchLine } from "../transcript/matches.ts";
import type { StepLines } from "../transcript/step-lines.ts";
import type { Direction } from "../widgets/bindings.ts";
import { ERROR, toSafeSpan } from "../widgets/theme.ts";
import { clamp } from "../widgets/window.ts";

export type ScrollContent = Readonly<{
  /** The steps of a transcript, or the parts of a tab. */
  steps: readonly Readonly<{ number: number }>[];
  width: number;
  height: number;
  draw(index: number): StepLines | undefined;
  listBlocks?(index: number): readonly CodeBlock[];
}>;

/** A line of the step at `index`. */
export type LinePosition = Readonly<{ index: number; line: number }>;

export type Viewport = Readonly<{
  scrollable: ScrollContent;
  positions: readonly LinePosition[];
  cursor: LinePosition;
  /** The index of the cursor's line among the visible lines. */
  row: number;
}>;

const NOTHING: StepLines = { lines: [], matchLines: [], start: 0 };

/** If a step cannot be drawn, an error replaces that step only. */
export function drawStep(scrollable: ScrollContent, index: number): StepLines {
  try {
    return scrollable.draw(index) ?? NOTHING;
  } catch (error) {
    const line = [toSafeSpan(`This step cannot be drawn: ${describeError(error)}`, ERROR)];
    return { lines: [truncate(line, scrollable.width)], matchLines: [], start: 0 };
  }
}

export function getLineAt(scrollable: ScrollContent, { index, line }: LinePosition): Line {
  return drawStep(scrollable, index).lines[line] ?? [];
}

/** Returns up to `count` lines that follow or precede a position, nearest first. */
export function walkLines(content: ScrollContent, from: LinePosition, direction: Direction, count: number) {
  const positions: LinePosition[] = [];
  for (let index = from.index; positions.length < count && content.steps[index]; index += direction) {
    const { length } = drawStep(content, index).lines;
    let line = index === from.index ? from.line + direction : direction > 0 ? 0 : length - 1;
    for (; line >= 0 && line < length && positions.length < count; line += direction) positions.push({ index, line });
  }
  return positions;
}

function findLastPosition(scrollable: ScrollContent, upTo: number): LinePosition | undefined {
  return walkLines(scrollable, { index: upTo, line: drawStep(scrollable, upTo).lines.length }, -1, 1)[0];
}

function resolveAnchor(scrollable: ScrollContent, anchor: Anchor): LinePosition | undefined {
  const index = anchor === "end" ? -1 : scrollable.steps.findIndex((step) => step.number >= anchor.step);
  if (anchor === "end" || index < 0) return findLastPosition(scrollable, scrollable.steps.length - 1);
  const { lines, matchLines, start } = drawStep(scrollable, index);
  if (lines.length === 0)
    return walkLines(scrollable, { index, line: 0 }, 1, 1)[0] ?? findLastPosition(scrollable, index);
  if (typeof anchor.line === "number") return { index, line: Math.min(anchor.line, lines.length - 1) };
  if (typeof anchor.line === "object") {
    const rows = locateBlocks(lines, scrollable.listBlocks?.(index) ?? [])[anchor.line.block];
    return { index, line: rows?.[0] ?? Math.min(start, lines.length - 1) };
  }
  const match = anchor.line === "best" ? findBestMatchLine(lines, matchLines) : matchLines[0];
  return { index, line: (anchor.line === "start" ? undefined : match) ?? Math.min(start, lines.length - 1) };
}

/** Fills the pane wherever there are lines enough, which can move the cursor off the row that it asked for. */
export function computeViewport(scrollable: ScrollContent, anchor: Anchor): Viewport | null {
  const cursor = resolveAnchor(scrollable, anchor);
  if (!cursor) return null;
  const others = Math.max(0, scrollable.height - 1);
  const wanted = clamp(anchor === "end" ? others : (anchor.row ?? Math.floor(scrollable.height / 3)), 0, others);
  const below = walkLines(scrollable, cursor, 1, others - wanted).length;
  const above = walkLines(scrollable, cursor, -1, others - below).reverse();
  const positions = [...above, cursor, ...walkLines(scrollable, cursor, 1, others - above.length)];
  return { scrollable, positions, cursor, row: above.length };
}

export function comparePositions(a: LinePosition, b: LinePosition): number {
  return a.index - b.index || a.line - b.line;
}

/** The first and the last selected line. */
export function findSelectedRange({ scrollable, cursor }: Viewport, { step, line }: LineSelection) {
  const index = scrollable.steps.findIndex(({ number }) => number === step);
  const start = index < 0 ? cursor : { index, line };
  return comparePositions(start, cursor) <= 0 ? ([start, cursor] as const) : ([cursor, start] as const);
}
