/** Computes the visible lines around a cursor. Only the steps that it visits are drawn. */
import { type Line, truncate } from "../../model/line.ts";
import { reasonOf } from "../../model/user-error.ts";
import type { Anchor } from "../state.ts";
import { findBestMatchLine } from "../transcript/matches.ts";
import type { StepLines } from "../transcript/step-lines.ts";
import type { Direction } from "../widgets/bindings.ts";
import { ERROR, safe } from "../widgets/theme.ts";
import { clamp } from "../widgets/window.ts";

export type Sheet = Readonly<{
  /** The steps of a transcript, or the parts of a tab. */
  steps: readonly Readonly<{ number: number }>[];
  width: number;
  height: number;
  draw(index: number): StepLines | undefined;
}>;

/** A line of the step at `index`. */
export type Spot = Readonly<{ index: number; line: number }>;

export type Viewport = Readonly<{
  spots: readonly Spot[];
  /** The index of the cursor's line among the visible lines. */
  row: number;
}>;

const NOTHING: StepLines = { lines: [], matchLines: [], start: 0 };

/** If a step cannot be drawn, an error replaces that step only. */
export function drawn(sheet: Sheet, index: number): StepLines {
  try {
    return sheet.draw(index) ?? NOTHING;
  } catch (error) {
    const line = [safe(`This step cannot be drawn: ${reasonOf(error)}`, ERROR)];
    return { lines: [truncate(line, sheet.width)], matchLines: [], start: 0 };
  }
}

export function lineAt(sheet: Sheet, { index, line }: Spot): Line {
  return drawn(sheet, index).lines[line] ?? [];
}

/** Returns up to `count` lines that follow or precede a position, nearest first. */
export function walk(sheet: Sheet, from: Spot, direction: Direction, count: number): Spot[] {
  const spots: Spot[] = [];
  for (let index = from.index; spots.length < count && index >= 0 && index < sheet.steps.length; index += direction) {
    const { length } = drawn(sheet, index).lines;
    let line = index === from.index ? from.line + direction : direction > 0 ? 0 : length - 1;
    for (; line >= 0 && line < length && spots.length < count; line += direction) spots.push({ index, line });
  }
  return spots;
}

function lastSpot(sheet: Sheet, upTo: number): Spot | undefined {
  return walk(sheet, { index: upTo, line: drawn(sheet, upTo).lines.length }, -1, 1)[0];
}

function spotOf(sheet: Sheet, anchor: Anchor): Spot | undefined {
  const index = anchor === "end" ? -1 : sheet.steps.findIndex((step) => step.number >= anchor.step);
  if (anchor === "end" || index < 0) return lastSpot(sheet, sheet.steps.length - 1);
  const { lines, matchLines, start } = drawn(sheet, index);
  if (lines.length === 0) return walk(sheet, { index, line: 0 }, 1, 1)[0] ?? lastSpot(sheet, index);
  if (typeof anchor.line === "number") return { index, line: Math.min(anchor.line, lines.length - 1) };
  const match = anchor.line === "best" ? findBestMatchLine(lines, matchLines) : matchLines[0];
  return { index, line: (anchor.line === "start" ? undefined : match) ?? Math.min(start, lines.length - 1) };
}

/** Fills the pane wherever there are lines enough, which can move the cursor off the row that it asked for. */
export function viewportOf(sheet: Sheet, anchor: Anchor): Viewport {
  const cursor = spotOf(sheet, anchor);
  if (!cursor) return { spots: [], row: 0 };
  const others = Math.max(0, sheet.height - 1);
  const wanted = clamp(anchor === "end" ? others : (anchor.row ?? Math.floor(sheet.height / 3)), 0, others);
  const below = walk(sheet, cursor, 1, others - wanted).length;
  const above = walk(sheet, cursor, -1, others - below).reverse();
  return { spots: [...above, cursor, ...walk(sheet, cursor, 1, others - above.length)], row: above.length };
}
